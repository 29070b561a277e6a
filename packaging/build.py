"""Build dist/desktop-chat/, try it, and pack it. `python3 run.py bundle` runs this."""

import argparse
import lzma
import platform
import shutil
import subprocess
import sys
import tarfile
import tomllib
from pathlib import Path

from notices import ROOT, qt_sources, write_notices
from smoke_test import smoke_test

from desktop_chat.core import paths

DIST = ROOT / "dist"
BUNDLE = DIST / "desktop-chat"
WORK = ROOT / "build"
MAX_UNPACKED_MB = 950
MAX_PACKED_MB = 350
XZ_FILTERS = ({"id": lzma.FILTER_X86}, {"id": lzma.FILTER_LZMA2, "preset": 9})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-archive", action="store_true", help="stop after the smoke test")
    options = parser.parse_args()
    freeze()
    add_extras()
    smoke_test(BUNDLE)
    report(BUNDLE, MAX_UNPACKED_MB)
    if not options.no_archive:
        report(pack(), MAX_PACKED_MB)


def freeze() -> None:
    spec = ROOT / "packaging" / "desktop-chat.spec"
    options = ["--noconfirm", "--distpath", str(DIST), "--workpath", str(WORK)]
    subprocess.run([sys.executable, "-m", "PyInstaller", *options, str(spec)], check=True)
    if sys.platform == "linux":
        # Only these carry much in symbols. Wheels' vendored libraries can break when stripped.
        patterns = (
            "torch/lib/libtorch_*.so",
            "tokenizers/*.so",
            "libpython*.so*",
            "python3*/lib-dynload/*.so",
        )
        files = [file for pattern in patterns for file in BUNDLE.glob(f"_internal/{pattern}")]
        subprocess.run(["strip", "--strip-unneeded", *files], check=True)


def add_extras() -> None:
    sources = (WORK / "desktop-chat" / "sources.txt").read_text(encoding="utf-8").splitlines()
    write_notices(set(map(Path, sources)), BUNDLE / "licences")
    (DIST / f"qt-sources-{sys.platform}.txt").write_text(qt_sources(), encoding="utf-8")
    if sys.platform == "linux":
        shutil.copytree(ROOT / "packaging" / "linux", BUNDLE, dirs_exist_ok=True)
        shutil.copy(paths.resource("icons", "app.png"), BUNDLE / "desktop-chat.png")


def pack() -> Path:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    name = f"desktop-chat-{project['version']}-{platform.system()}-{platform.machine()}".lower()
    if sys.platform == "win32":
        return Path(shutil.make_archive(str(DIST / name), "zip", DIST, BUNDLE.name))
    # Not zip, which would store each of the bundle's symbolic links as another copy.
    target = DIST / f"{name}.tar.xz"
    with (
        lzma.open(target, "wb", filters=XZ_FILTERS) as packed,
        tarfile.open(fileobj=packed, mode="w|") as archive,
    ):
        archive.add(BUNDLE, BUNDLE.name)
    return target


def report(path: Path, limit_mb: int) -> None:
    size_mb = sum(file.lstat().st_size for file in (path, *path.rglob("*"))) / 1e6
    print(f"{path.relative_to(ROOT)}: {size_mb:.0f} MB")
    if size_mb > limit_mb:
        sys.exit(f"That is over the limit of {limit_mb} MB. Is this the CPU build of torch?")


if __name__ == "__main__":
    main()
