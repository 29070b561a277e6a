"""The Memory panel."""

from pathlib import Path

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QListView, QMenu, QStackedWidget, QWidget

from desktop_chat.chat.app import App
from desktop_chat.chat.user_data import check_not_ours
from desktop_chat.core.events import Entry
from desktop_chat.core.records import Persona
from desktop_chat.ui.kit import (
    PAGE_MARGINS,
    Button,
    Dialog,
    EmptyView,
    RowList,
    SearchField,
    captioned,
    choice_field,
    column,
    frame,
    halves,
    label,
    line_field,
    pick_target,
    row,
    tab_bar,
    wording,
)
from desktop_chat.ui.memory.details import FactDetails
from desktop_chat.ui.memory.graph import FactGraph
from desktop_chat.ui.memory.listing import (
    ALL,
    FILTERS,
    MOST_EDGES,
    OWN,
    TO_REVIEW,
    Listing,
    list_facts,
)
from desktop_chat.ui.memory.several import SeveralFacts
from desktop_chat.ui.memory.timeline import Timeline, list_events
from desktop_chat.ui.services import Services

LIST, GRAPH, TIMELINE = range(3)


class MemoryPage(QWidget):
    _persona: Persona
    _persona_id = 0

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self._listing = Listing([], [], 0, 0)
        self.search = SearchField("Search facts")
        self.search.setPlaceholderText("Search")
        self.filter = choice_field("Which facts", ((name, name) for name in FILTERS))
        self.filter.setMinimumContentsLength(9)
        self.mode = tab_bar("Show as", ("List", "Graph", "Timeline"))
        self.facts = RowList("Facts")
        self.facts.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.details = FactDetails(services)
        self.several = SeveralFacts(services)
        self._chosen = QStackedWidget()
        self._chosen.addWidget(self.details)
        self._chosen.addWidget(self.several)
        self.review = Button("Review", lambda: self.filter.setCurrentText(TO_REVIEW))
        self.choose_all = Button("Choose all", self._choose_all)
        self.graph = FactGraph()
        self.timeline = Timeline(services)
        self.empty = EmptyView("spark")
        self.summary = label(look="small")
        self.add = Button("Add a fact", self._add, "primary", "plus")
        export = Button("Export")
        export.setMenu(menu := QMenu(export))
        menu.addAction("As JSON…", lambda: self._export("json", "JSON"))
        menu.addAction("As Turtle…", lambda: self._export("ttl", "Turtle"))

        self._views = QStackedWidget()
        for view in (
            frame(halves(self.facts, self._chosen)),
            self.graph,
            self.timeline,
            self.empty,
        ):
            self._views.addWidget(view)
        top = row(self.search, self.filter, self.mode, grow=self.search)
        foot = row(self.summary, self.review, self.choose_all, export, self.add, grow=self.summary)
        self.setLayout(
            column(top, self._views, foot, gap=12, margins=PAGE_MARGINS, grow=self._views)
        )
        self.setFocusProxy(self.search)

        self.search.settled.connect(self._read)
        self.filter.currentIndexChanged.connect(lambda: self._read())
        self.mode.currentChanged.connect(self._show_view)
        self.facts.selection_changed.connect(self._show_chosen)
        self.facts.delete_pressed.connect(self._erase_chosen)
        self.several.edited.connect(self._read)
        self.details.edited.connect(self._read)
        self.timeline.edited.connect(self._read)
        self.graph.picked.connect(self._show_in_list)
        services.erased.connect(self._clear)
        services.replaced.connect(self._clear)

    def show_persona(self, persona: Persona) -> None:
        is_another = persona.id != self._persona_id
        self._persona, self._persona_id = persona, persona.id
        if is_another:
            self.facts.show_rows([])
            with QSignalBlocker(self.filter):
                self.filter.setCurrentText(OWN if persona.kind == "learned" else ALL)
        self._read()

    def _show_chosen(self) -> None:
        facts = self.facts.selected_items()
        self._chosen.setEnabled(bool(facts))
        self._chosen.setCurrentWidget(self.several if len(facts) > 1 else self.details)
        if len(facts) > 1:
            self.several.show_facts(facts)
        elif facts:
            self.details.show_fact(self._persona, facts[0])

    def _choose_all(self) -> None:
        self.facts.selectAll()
        self.facts.setFocus()

    def _erase_chosen(self) -> None:
        (self.several if len(self.facts.selected_items()) > 1 else self.details).erase.click()

    def _read(self, wanted_id: int = 0) -> None:
        persona, query, chosen = self._persona, self.search.text(), self.filter.currentData()
        self._services.worker.do(
            lambda app: list_facts(app, persona, query, chosen),
            lambda listing: self._show(listing, wanted_id),
        )
        self._services.worker.do(lambda app: list_events(app, query), self._show_events)

    def _clear(self) -> None:
        self._show(Listing([], [], 0, 0), 0)
        self._show_events([])
        if self.isVisible():
            self._read()

    def _show(self, listing: Listing, wanted_id: int) -> None:
        self._listing = listing
        self.facts.show_rows_staying(listing.rows, wanted_id)
        self._show_chosen()
        unreviewed = {row.key for row in listing.rows if row.item.needs_review}
        self.graph.show_edges(listing.edges, unreviewed)
        self._show_view()

    def _show_events(self, entries: list[Entry]) -> None:
        self.timeline.show_entries(entries)
        self._show_view()

    def _show_view(self) -> None:
        as_timeline = self.mode.currentIndex() == TIMELINE
        self.filter.setEnabled(not as_timeline)
        if as_timeline:
            self.review.hide()
            self.choose_all.hide()
            self._show_timeline()
        else:
            self._show_facts()

    def _show_timeline(self) -> None:
        rows = self.timeline.events.rows
        ahead = sum(not one.faded for one in rows)
        self.summary.setText(f"{wording.count(len(rows), 'event')} · {ahead:,} coming up")
        if self.search.text():
            self.empty.say("No such events", "Try other words.")
        else:
            advice = "Mention a plan in the chat, with its day, or ask for a reminder."
            self.empty.say("Nothing planned yet", advice)
        self._views.setCurrentWidget(self.timeline if rows else self.empty)

    def _show_facts(self) -> None:
        listing, as_graph = self._listing, self.mode.currentIndex() == GRAPH
        summary = wording.listed(len(listing.rows), listing.matching, "fact")
        if as_graph and listing.edges:
            cut = f"The latest {MOST_EDGES} links. " * (len(listing.edges) == MOST_EDGES)
            amber = any(edge.fact_id in self.graph.canvas.unreviewed for edge in listing.edges)
            summary = f"{cut}{'Amber facts await review. ' * amber}Click one to see or change it."
        in_review = self.filter.currentData() == TO_REVIEW
        self.review.set_caption(f"Review {listing.to_review:,}")
        self.review.setVisible(bool(listing.to_review) and not in_review)
        self.choose_all.setVisible(in_review and not as_graph and len(listing.rows) > 1)
        self.summary.setText(summary)
        if listing.edges if as_graph else listing.rows:
            self._views.setCurrentIndex(self.mode.currentIndex())
            return
        if listing.rows:
            self.empty.say("Nothing to draw", "These facts link no two things. See the list.")
        elif in_review and not self.search.text():
            self.empty.say("Nothing to review", "Facts that are found in an import wait here.")
        elif self.search.text() or self.filter.currentIndex():
            self.empty.say("No such facts", "Try other words, or choose other facts to show.")
        else:
            advice = "Say something about yourself in the chat, or add a fact here."
            self.empty.say("Nothing remembered yet", advice)
        self._views.setCurrentWidget(self.empty)

    def _show_in_list(self, fact_id: int) -> None:
        if fact_id < 0:
            self.mode.setCurrentIndex(TIMELINE)
            self.timeline.events.select(-fact_id)
            self.timeline.events.chosen.emit(self.timeline.events.current_item())
            self.timeline.events.setFocus()
            return
        self.mode.setCurrentIndex(LIST)
        self._show(self._listing, fact_id)
        self.facts.setFocus()

    def _add(self) -> None:
        def save() -> None:
            text, whose = field.text(), about.currentData()
            self._services.worker.do(
                lambda app: app.knowledge.add_fact(persona, text, about=whose),
                lambda changes: self._read(changes[0].fact.id if changes else 0),
            )

        persona = self._persona
        field = line_field("The fact", "I live in Bergen.")
        about = choice_field("Who “I” is", (("You", "user"), (persona.name, "persona")))
        dialog = Dialog(self, "Add a fact", captioned(field), captioned(about), verb="Add")
        dialog.require(field)
        dialog.ask(save)

    def _export(self, suffix: str, kind: str) -> None:
        persona = self._persona

        def save(path: Path) -> None:
            def write(app: App) -> None:
                check_not_ours(path)
                app.knowledge.export(persona, path)

            self._services.report(write, f"The facts are saved as {path}.")

        pick_target(self, "Export facts", f"Memory.{suffix}", f"{kind} (*.{suffix})", save)
