# Builds and smoke-tests the bundle on each system. A version tag also drafts a release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  bundle:
    strategy:
      fail-fast: false
      matrix:
        # The bundle needs the glibc that it was built with, so Linux is the oldest on offer.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - if: runner.os == 'Linux'
        run: packaging/install-system-packages binutils fonts-dejavu-core
      - run: python run.py bundle
      - uses: actions/upload-artifact@v4
        with:
          name: bundle-${{ runner.os }}
          path: dist/desktop-chat-*
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: bundle
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: archives
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" archives/* --draft --notes-file CHANGELOG.md
        env:
          GH_TOKEN: ${{ github.token }}
