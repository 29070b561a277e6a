# Tests, builds and smoke-tests on each system. A version tag drafts a release of those that pass.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  system:
    name: ${{ matrix.name }}
    strategy:
      fail-fast: false
      matrix:
        include:
          # A bundle needs the glibc that it was built with. An image keeps that old as runners change.
          - { name: Linux, runner: ubuntu-latest, image: "python:3.11-bookworm" }
          - { name: Windows, runner: windows-latest }
          - { name: macOS, runner: macos-latest }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.image }}
    timeout-minutes: 90
    steps:
      - name: Keep the test files' line ends
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - if: runner.os != 'Linux'
        uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - if: runner.os == 'Linux'
        run: packaging/install-system-packages binutils fonts-dejavu-core fonts-noto-color-emoji strace
      - run: python run.py test
      - run: python run.py bundle
      - uses: actions/upload-artifact@v4
        with:
          name: bundle-${{ matrix.name }}
          path: |
            dist/desktop-chat-*
            dist/qt-sources-*.txt
          if-no-files-found: error

  draft:
    if: ${{ !cancelled() && github.ref_type == 'tag' }}
    needs: system
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: built
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" built/desktop-chat-* --draft --notes-file CHANGELOG.md
      - name: Attach the source of Qt and PySide6, as their licence asks
        run: |
          sort -u built/qt-sources-*.txt | tr -d '\r' |
            xargs curl --fail --fail-early --location --create-dirs --output-dir sources --remote-name-all
          gh release upload "$GITHUB_REF_NAME" sources/*
