# The one-folder bundle. packaging/build.py runs this, then adds the notices and packs it.

import re
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_submodules, copy_metadata

from desktop_chat.importers.reading.translations import wordings
from desktop_chat.models.encoders.files import SHA256, encoder_folder

HERE = Path(SPECPATH)
ROOT = HERE.parent
RESOURCES = Path("desktop_chat", "resources")
DOORS = sorted((ROOT / "desktop_chat").rglob("__init__.pyi"))

UNUSED_MODULES = [
    # The optional downloads work over plain HTTPS too.
    "hf_xet",
    # The endpoint runs on plain asyncio, and has no WebSockets.
    *["uvloop", "httptools", "websockets", "wsproto", "watchfiles", "trio"],
    # Optional imports of our dependencies, which a developer's environment may satisfy.
    *["PIL", "pandas", "scipy", "sklearn", "tensorboard", "onnx", "google", "rich", "pygments"],
    *["pytest", "_pytest", "hypothesis", "mypy", "setuptools", "tkinter", "readline", "fsspec"],
    # torch's compiler. Only `torch.compile` and `torch.optim` load it, and the app uses neither.
    *["torch._dynamo", "torch._inductor", "sympy", "mpmath", "networkx"],
    *["torch.testing._internal.common_utils", "torch.utils.tensorboard", "torch.utils.benchmark"],
]
UNUSED_FILES = re.compile(
    # ONNX Runtime's C library repeats its Python extension.
    r"libonnxruntime\.(so|\d)|PySide6/(Qt/)?translations/"
    r"|plugins/(egldeviceintegrations|generic|networkinformation|tls)/"
    r"|libq(eglfs|linuxfb|minimal|vkkhrdisplay|vnc|gtk3|pdf|virtualkeyboard)|Qt6EglF"
    r"|imageformats/(lib)?q(icns|tga|tiff|wbmp|webp)"
)
# Babel has 35 MB of locales. The importers read dates in these languages, in any of their regions.
DATE_LOCALES = ["root", "no", *wordings("dates")["languages"].split()]
DATE_LANGUAGES = {locale.partition("_")[0] for locale in DATE_LOCALES}

encoder = encoder_folder()
analysis = Analysis(
    [str(ROOT / "desktop_chat" / "__main__.py")],
    pathex=[str(ROOT)],
    hookspath=[str(HERE / "hooks")],
    hiddenimports=[
        # The commands, and all that is behind a group's door, are imported by name.
        *collect_submodules("desktop_chat"),
        *collect_submodules("phonenumbers.data"),
        *collect_submodules("uvicorn"),
        "huggingface_hub.file_download",
        "huggingface_hub.utils",
        "xllamacpp.xllamacpp",
    ],
    excludes=UNUSED_MODULES,
    datas=[
        (str(ROOT / "resources"), str(RESOURCES)),
        *[(str(encoder / name), str((RESOURCES / "encoder" / name).parent)) for name in SHA256],
        *[(str(door), str(door.parent.relative_to(ROOT))) for door in DOORS],
        *copy_metadata("desktop-chat"),
    ],
)


def is_used(path):
    if path.parent.name == "locale-data" and path.suffix == ".dat":
        return path.stem.partition("_")[0] in DATE_LANGUAGES
    return not UNUSED_FILES.search(path.as_posix())


def used(entries):
    return [entry for entry in entries if is_used(Path(entry[0]))]


def without_orphans(entries):
    """On Linux, drop the system libraries that only the unused files needed, such as GTK's."""
    if sys.platform != "linux":
        return entries
    from PyInstaller.depend.bindepend import get_imports

    loose = {name for name, _, _ in entries if name.startswith("lib") and "/" not in name}
    roots = [source for name, source, _ in entries if name not in loose or "libpython" in name]
    needed = {Path(name).name for source in roots for name, _ in get_imports(source)}
    return [entry for entry in entries if entry[1] in roots or entry[0] in needed]


binaries = without_orphans(used(analysis.binaries))
# direct_url.json records the path of the checkout that the bundle was built in.
datas = [entry for entry in used(analysis.datas) if not entry[0].endswith("direct_url.json")]
collected = (*analysis.pure, *binaries, *datas)
sources = [source for _, source, _ in collected if Path(source).is_absolute()]
Path(workpath, "sources.txt").write_text("\n".join(sources), encoding="utf-8")

windows = sys.platform == "win32"
modules = PYZ(analysis.pure)
# On Windows, commands need a console and a double click must open none, so there are two programs.
consoles = {"desktop-chat": True, "Desktop Chat": False} if windows else {"desktop-chat": True}
programs = [
    EXE(
        modules,
        analysis.scripts,
        exclude_binaries=True,
        name=name,
        icon=str(ROOT / "resources" / "icons" / "app.png") if windows else None,
        console=console,
        upx=False,
    )
    for name, console in consoles.items()
]
COLLECT(*programs, binaries, datas, name="desktop-chat", upx=False)
