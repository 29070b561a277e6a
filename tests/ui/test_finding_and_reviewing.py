"""Search, reviewing many facts, and a persona's picture."""

from datetime import datetime

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest

from desktop_chat.chat.personas.manage import create_persona, pictures_by_name
from desktop_chat.core.facts import PERSONA, USER, Fact
from desktop_chat.core.records import Message
from desktop_chat.store.facts import add_fact, known_to
from desktop_chat.store.messages.imports import add_history
from desktop_chat.ui.memory.listing import ALL
from desktop_chat.ui.memory.page import GRAPH
from desktop_chat.ui.persona_view import MEMORY, PROFILE


@pytest.fixture
def rosa(db):
    persona = create_persona(db, "Rosa", kind="learned")
    lines = [f"line {number}" for number in range(80)]
    lines[20], lines[60] = "the wedding is in June", "what a wedding that was"
    messages = [
        Message(("Sam", "Rosa")[at % 2], text, datetime(2024, 5, 1, 9 + at // 60, at % 60))
        for at, text in enumerate(lines)
    ]
    add_history(db, persona.id, messages, {"Sam": "user", "Rosa": "persona"})
    return persona


def test_the_keyboard_finds_an_imported_message_among_its_neighbours(rosa, ui):
    sidebar = ui.window.sidebar
    QTest.keyClicks(sidebar.search, "wedd")
    QTest.keyClick(sidebar.search, Qt.Key.Key_Down)
    ui.settle()
    QTest.keyClick(sidebar.found, Qt.Key.Key_Down)
    ui.settle()
    assert ui.window.focusWidget() is sidebar.found
    assert sidebar.found.rows[1].detail.startswith("You to Rosa")
    history = ui.window.imported.history
    at = history.currentIndex().row()
    around = [entry.message for entry in history.entries[at - 1 : at + 2]]
    assert [one.text for one in around] == ["line 19", "the wedding is in June", "line 21"]
    assert history.isVisible() and history.offered(around[1]) == ["Copy"]
    QTest.keyClick(sidebar.found, Qt.Key.Key_Escape)
    assert ui.chat.isVisible() and not sidebar.search.text()


@pytest.mark.parametrize("number", [0, 40, 77, 79])
def test_a_found_message_stays_in_view_while_its_neighbours_load(rosa, ui, number):
    ui.window.resize(1100, 780)
    QTest.keyClicks(ui.window.sidebar.search, f"line {number}")
    QTest.keyClick(ui.window.sidebar.search, Qt.Key.Key_Down)
    ui.settle()
    history = ui.window.imported.history
    assert history.entries[history.currentIndex().row()].message.text == f"line {number}"
    assert history.viewport().rect().intersects(history.visualRect(history.currentIndex()))


def test_many_facts_are_approved_or_dropped_at_once(db, rosa, ui):
    for number in range(5):
        text = f"I own {number} boats."
        own = {"node": PERSONA, "persona_id": rosa.id} if number else {"node": USER}
        add_fact(db, Fact(text=text, said=text, origin="import", needs_review=True, **own))
    ui.click_row(ui.window.sidebar.personas, "Rosa")
    ui.window.show_tab(MEMORY)
    ui.settle()
    memory = ui.window.view.page
    assert {row.item.persona_id for row in memory.facts.rows} == {rosa.id}
    memory.filter.setCurrentText(ALL)
    ui.settle()
    assert not memory.facts.rows
    memory.review.click()
    ui.settle()
    QTest.keyClick(memory.facts, Qt.Key.Key_Down, Qt.KeyboardModifier.ShiftModifier)
    memory.several.wrong.click()
    ui.confirm()
    memory.choose_all.click()
    memory.several.approve.click()
    ui.settle()
    left = {fact.text[6]: fact.needs_review for fact in known_to(db, rosa.id)}
    assert left == {"0": False, "1": False, "2": False}


def test_the_graph_has_what_is_coming_up_and_a_click_opens_the_timeline(ui):
    ui.say("Remind me to call the vet tomorrow")
    ui.window.show_tab(MEMORY)
    ui.settle()
    memory = ui.window.view.page
    memory.mode.setCurrentIndex(GRAPH)
    canvas = memory.graph.canvas
    box = next(box for node, box, _ in canvas.boxes if node.edge and node.edge.fact_id < 0)
    QTest.mouseClick(canvas, Qt.MouseButton.LeftButton, pos=box.center())
    assert memory.timeline.isVisible()
    assert "vet" in memory.timeline.events.current_item().what


def test_a_picture_is_kept_without_its_metadata_and_can_be_removed(ui, db, tmp_path):
    def choose(path):
        profile.picture.click()
        ui.pick_file(path)

    image = QImage(300, 500, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.green)
    image.setText("Place", "Tromsdalen")
    image.save(str(tmp_path / "really a png.jpg"), "PNG")
    (tmp_path / "words.png").write_text("no picture")
    ui.window.show_tab(PROFILE)
    profile = ui.window.view.page
    choose(tmp_path / "words.png")
    assert "words.png is not a picture" in ui.banner
    choose(tmp_path / "really a png.jpg")
    assert b"Tromsdalen" not in pictures_by_name(db)["Mira"]
    assert ui.window.sidebar.personas.grab().toImage().pixelColor(26, 24).name() == "#00ff00"
    profile.no_picture.click()
    ui.settle()
    assert not pictures_by_name(db)
