import pytest

from benchmarks.window_driver import Driver


@pytest.fixture
def launch(qapp):
    """Open a window, as often as a test likes. Each launch first quits the one before."""
    running = []

    def start():
        while running:
            running.pop().quit()
        running.append(Driver())
        running[0].settle()
        return running[0]

    yield start
    for driver in running:
        driver.quit()


@pytest.fixture
def ui(launch):
    return launch()


def pytest_itemcollected(item):
    """Qt's warnings fail a test, except what the offscreen platform says of its own limits."""
    item.add_marker(pytest.mark.qt_log_ignore("This plugin does not support", extend=True))


def files_holding(home, word):
    """In any letter case, so that a word index counts."""
    files = (file for file in home.rglob("*") if file.is_file())
    return [file for file in files if word.encode() in file.read_bytes().lower()]
