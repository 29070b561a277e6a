"""Gathering the licence of everything that went into a bundle."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
_NOTICE_FILE = re.compile(r"licen[cs]e|copying|notice|sboms", re.IGNORECASE)
_QT_MODULES = ("qtbase", "qtsvg", "qtwayland")
PREFACE = """\
Desktop Chat's own code is under the MIT licence: see LICENSE.txt. The cards in models/ say what
each set of weights was trained on, and what follows for commercial use.

Qt and PySide6 are used unchanged under the GNU LGPL, version 3 (LGPL-3.txt, which builds on
GPL-3.txt). They are the shared libraries in _internal/PySide6, and you may replace them with your
own builds. Their source is attached to the release that this bundle is from. It was copied from:

{qt_sources}
The sentence encoder is sentence-transformers/all-MiniLM-L6-v2, in the ONNX conversion
Xenova/all-MiniLM-L6-v2, under the Apache License 2.0 (Apache-2.0.txt).

The bundle also holds these. Where one comes with notices, they are in the folder of its name.

"""


def write_notices(sources: set[Path], folder: Path) -> None:
    """Fill `folder`, given the files that PyInstaller collected."""
    shutil.copytree(ROOT / "packaging" / "licences", folder)
    shutil.copy(ROOT / "LICENSE", folder / "LICENSE.txt")
    for card in (ROOT / "resources").rglob("README.md"):
        _copy(card, folder / "models" / card.relative_to(ROOT / "resources"))
    lines = [
        _python_notice(folder),
        *sorted(_library_notices(sources, folder), key=str.lower),
        *_system_notices(sources, folder),
    ]
    preface = PREFACE.format(qt_sources=qt_sources())
    (folder / "README.txt").write_text(preface + "\n".join(lines) + "\n", encoding="utf-8")


def qt_sources() -> str:
    """The addresses of the source of the bundled versions, one to a line."""
    pyside = metadata.version("PySide6-Essentials")
    major, minor, patch, *_ = pyside.split(".")
    qt, site = f"{major}.{minor}.{patch}", "https://download.qt.io/official_releases"
    files = [
        *(f"qt/{major}.{minor}/{qt}/submodules/{module}" for module in _QT_MODULES),
        f"QtForPython/pyside6/PySide6-{pyside}-src/pyside-setup",
    ]
    return "".join(f"{site}/{file}-everywhere-src-{qt}.tar.xz\n" for file in files)


def _python_notice(folder: Path) -> str:
    for place in (sysconfig.get_path("stdlib"), sys.base_prefix):
        if (licence := Path(place, "LICENSE.txt")).exists():
            _copy(licence, folder / "Python" / licence.name)
    return f"Python {sys.version.split()[0]}: PSF-2.0"


def _library_notices(sources: set[Path], folder: Path) -> Iterable[str]:
    for library in metadata.distributions():
        files = {Path(file.locate()): file for file in library.files or ()}
        if library.name == "desktop-chat" or sources.isdisjoint(files):
            continue
        for path, file in files.items():
            if _NOTICE_FILE.search(str(file)) and path.suffix not in (".py", ".pyc"):
                _copy(path, folder.joinpath(library.name, *file.parts[1:]))
        yield f"{library.name} {library.version}: {_licence_name(library)}"


def _licence_name(library: metadata.Distribution) -> str:
    fields = library.metadata.json
    classified = [line for line in fields.get("classifier", ()) if line.startswith("License ::")]
    name = fields.get("license_expression") or fields.get("license") or "".join(classified[:1])
    return str(name).partition("\n")[0].rpartition(" :: ")[2] or "see its folder"


def _system_notices(sources: set[Path], folder: Path) -> Iterable[str]:
    """On Debian and Ubuntu, the copyright file of each system library's package."""
    names = [f"*/{path.name}" for path in sources if path.parts[1] in ("lib", "usr")]
    patterns = [name for name in names if "/lib" in name and ".so" in name]
    if not patterns or not shutil.which("dpkg-query"):
        return
    owners = subprocess.run(["dpkg-query", "-S", *patterns], capture_output=True, text=True).stdout
    for package in sorted({line.partition(":")[0] for line in owners.splitlines()}):
        if (notice := Path("/usr/share/doc", package, "copyright")).exists():
            _copy(notice, folder / package / "copyright")
            yield f"{package}: see its folder"


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, target)
