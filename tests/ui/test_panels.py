import itertools

from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
    QWidget,
)

from benchmarks.window_driver import write_export
from desktop_chat.core.facts import Edge
from desktop_chat.core.settings import load_settings
from desktop_chat.ui.kit.theme import colour
from desktop_chat.ui.kit.widgets import Button
from desktop_chat.ui.memory.page import GRAPH
from desktop_chat.ui.memory.tree import grow_trees, place
from desktop_chat.ui.persona_view import CHAT, MEMORY, PROFILE, REPLIES


def open_tab(ui, tab):
    ui.window.show_tab(tab)
    ui.settle()
    return ui.window.view.page


def test_memory_shows_source_and_history_and_erases_from_every_file(ui, home):
    ui.say("I live in Bergen")
    memory = open_tab(ui, MEMORY)
    assert "Bergen" in memory.details.text.text()
    assert "I live in Bergen" in [one.text() for one in memory.details.findChildren(QLabel)]
    memory.details.pin.click()
    ui.settle()
    assert memory.facts.current_item().pinned
    memory.details.edit.click()
    ui.dialog.findChild(QLineEdit).setText("I live in Graz.")
    ui.confirm()
    shown = " ".join(one.text() for one in memory.details.findChildren(QLabel) if one.isVisible())
    assert "Graz" in shown and "Bergen" in shown
    memory.details.erase.click()
    ui.settle()
    ui.confirm()
    assert not [row for row in memory.facts.rows if "Graz" in row.title]
    assert not [file for file in home.rglob("*") if file.is_file() and b"Graz" in file.read_bytes()]


def test_an_added_fact_is_in_the_graph_and_a_click_there_opens_it(ui):
    memory = open_tab(ui, MEMORY)
    memory.add.click()
    ui.dialog.findChild(QLineEdit).setText("I live in Tromsø.")
    ui.confirm()
    ui.click_row(memory.facts, memory.facts.rows[-1].title)
    memory.mode.setCurrentIndex(GRAPH)
    box = next(box for node, box, _ in memory.graph.canvas.boxes if node.label == "Tromsø")
    QTest.mouseClick(memory.graph.canvas, Qt.MouseButton.LeftButton, pos=box.center())
    assert memory.details.isVisible()
    assert "Tromsø" in memory.details.text.text()


@given(st.lists(st.tuples(st.sampled_from("abcdef"), st.sampled_from("abcdefghij")), max_size=25))
def test_the_graph_draws_every_edge_once_and_no_node_on_another(pairs):
    edges = [Edge(source, "knows", target, n) for n, (source, target) in enumerate(pairs)]
    trees = grow_trees(edges)
    drawn = [node.edge.fact_id for tree in trees for node in tree.walk() if node.edge]
    assert sorted(drawn) == list(range(len(edges)))
    for tree, sides in itertools.product(trees, (1, 2)):
        place(tree, lambda _: 10, lambda _: 5, sides)
        for one, other in itertools.combinations(tree.walk(), 2):
            assert abs(one.x - other.x) >= 10 or abs(one.line - other.line) >= 1


def test_a_reply_taught_in_the_editor_takes_effect_and_can_be_deleted(ui):
    lessons = open_tab(ui, REPLIES)
    assert lessons.empty.isVisible()
    lessons.add.click()
    lessons.prompts.setPlainText("When is bin day?\nWhich day do the bins go out?")
    assert not lessons.save.isEnabled()
    lessons.replies.setPlainText("Tuesday.")
    lessons.save.click()
    open_tab(ui, CHAT)
    assert ui.say("Which day do the bins go out?").text == "Tuesday."
    open_tab(ui, REPLIES).delete.click()
    ui.confirm()
    assert lessons.empty.isVisible()


def test_make_rename_export_delete_and_import_a_persona(ui, tmp_path):
    def names():
        return [row.title for row in ui.window.sidebar.personas.rows]

    ui.menu("Persona", "New persona")
    ui.dialog.findChild(QLineEdit).setText("Mira")
    ui.dialog.findChild(QPlainTextEdit).setPlainText("I live in Lisbon.")
    ui.dialog.findChild(QComboBox).setCurrentText("Dry and brief")
    ui.confirm()
    assert ui.dialog.findChild(QPlainTextEdit).toPlainText() == "I live in Lisbon."
    ui.dialog.findChild(QLineEdit).setText("Sam")
    ui.confirm()
    profile = open_tab(ui, PROFILE)
    assert ui.window.view.persona.voice == "dry"
    profile.name.setText("Sammy")
    profile.manner.setCurrentText("Bubbly and quick")
    profile.save.click()
    ui.settle()
    assert names()[-1] == "Sammy"
    ui.menu("Persona", "Export")
    ui.confirm()
    ui.pick_file(tmp_path / "sammy")
    ui.menu("Persona", "Delete")
    ui.confirm()
    assert (names(), ui.window.view.name.text()) == (["Mira", "Theo", "Juno"], "Mira")
    ui.menu("Persona", "Import a persona")
    ui.pick_file(next(tmp_path.glob("sammy.*")))
    assert (ui.window.view.name.text(), ui.window.view.persona.voice) == ("Sammy", "bubbly")


def test_settings_take_effect_and_last(launch):
    ui = launch()
    usual = ui.chat.history.font().pointSizeF()
    ui.menu("File", "Settings")
    ui.dialog.findChild(QSlider).setValue(9)
    ui.dialog.findChild(QComboBox).setCurrentText("Dark")
    ui.dialog.close()
    ui.menu("View", "Larger text")
    ui = launch()
    assert load_settings().adventurousness == 0.9
    assert colour("page").lightness() < 60
    assert ui.chat.history.font().pointSizeF() > usual


def test_every_control_has_an_accessible_name(ui, tmp_path):
    for tab in (MEMORY, REPLIES, PROFILE):
        open_tab(ui, tab)
    ui.choose_export(write_export(tmp_path / "chat.txt", 30))
    ui.menu("File", "Settings")
    controls = [
        widget
        for widget in ui.window.findChildren(QWidget)
        if widget.focusPolicy() & Qt.FocusPolicy.TabFocus
        and not widget.focusProxy()
        and widget.window().windowType() != Qt.WindowType.Popup
    ]
    assert len(controls) > 50
    assert not [
        one for one in controls if not (one.accessibleName() or getattr(one, "text", str)())
    ]


def test_back_up_erase_and_restore(ui, home, tmp_path):
    ui.say("the heron by the lock")
    ui.menu("File", "Back up everything")
    ui.pick_file(tmp_path / "all.zip")
    ui.chat.composer.set_text("another heron")
    ui.menu("File", "Erase everything")
    assert not ui.dialog.go.isEnabled()
    ui.dialog.findChild(QCheckBox).click()
    ui.confirm()
    assert (ui.messages, ui.chat.composer.field.text()) == ((), "")
    assert not [
        file for file in home.rglob("*") if file.is_file() and b"heron" in file.read_bytes()
    ]
    ui.menu("File", "Restore a backup")
    ui.pick_file(tmp_path / "all.zip")
    ui.confirm()
    assert ui.messages[-2].text == "the heron by the lock"


def test_a_damaged_store_is_left_alone_and_can_be_restored(launch, home):
    launch().say("Hello")
    ui = launch()
    ui.window.services.worker.do(lambda backend: backend.close())
    ui.settle()
    (home / "store.sqlite").write_bytes(b"rubbish" * 999)
    ui = launch()
    assert ui.window.recovery.heading.text() == "Your data is damaged"
    assert (home / "store.sqlite").read_bytes() == b"rubbish" * 999
    ui.window.recovery.findChild(Button).click()
    ui.settle()
    assert ui.window.recovery is None
    assert ui.messages[-2].text == "Hello"
