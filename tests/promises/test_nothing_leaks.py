"""strace records every request for a socket, from any library, thread or child process.

It also makes each request fail, so even a failing test contacts nothing.
"""

import os
import re
import shutil
import subprocess
import sys

import pytest

from desktop_chat.models.encoders.files import FOLDER_VARIABLE, encoder_folder
from tests.promises.day_of_use import SECRET

pytestmark = pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")


def socket_families(arguments, folder, **options):
    """The address families that a Python program asked for."""
    trace = folder / "trace.txt"
    strace = ["strace", "-f", "--seccomp-bpf", "-o", trace, "-e", "trace=socket"]
    strace += ["-e", "inject=socket:error=EACCES"]
    subprocess.run([*strace, sys.executable, *arguments], check=True, **options)
    return set(re.findall(r"socket\((\w+)", trace.read_text()))


@pytest.fixture(scope="module")
def day(tmp_path_factory, pytestconfig):
    folder = tmp_path_factory.mktemp("day")
    for name in ("user", "temporary"):
        (folder / name).mkdir(mode=0o700)
    # Nothing is inherited, so a library's telemetry is off only if the app turns it off.
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(folder / "user"),
        "TMPDIR": str(folder / "temporary"),
        "QT_QPA_PLATFORM": "offscreen",
        FOLDER_VARIABLE: str(encoder_folder()),
    }
    if threads := os.environ.get("OMP_NUM_THREADS"):
        environment["OMP_NUM_THREADS"] = threads
    arguments = ["-m", "tests.promises.day_of_use", folder]
    return folder, socket_families(arguments, folder, env=environment, cwd=pytestconfig.rootpath)


def test_the_trace_sees_and_stops_a_native_librarys_socket(tmp_path):
    program = "import ctypes; assert ctypes.CDLL(None).socket(2, 1, 0) == -1"
    assert "AF_INET" in socket_families(["-c", program], tmp_path)


def test_the_app_never_asks_for_a_network_socket(day):
    _, families = day
    assert families <= {"AF_UNIX"}


def test_what_the_user_wrote_is_only_in_the_store_and_its_backups(day):
    folder, _ = day
    files = [file for file in folder.rglob("*") if file.is_file() and file.suffix != ".zip"]
    holders = {file for file in files if SECRET.lower().encode() in file.read_bytes().lower()}
    data = folder / "user/.local/share/desktop-chat"
    assert holders == {data / "store.sqlite", *data.glob("backups/*.sqlite")}
