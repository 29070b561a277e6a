"""The chat view."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QStackedWidget, QWidget

from desktop_chat.chat.app import App
from desktop_chat.chat.private import TITLE, is_private
from desktop_chat.core.erasure import Erasure
from desktop_chat.core.errors import UserError
from desktop_chat.core.events import Event, Greeting
from desktop_chat.core.facts import Change
from desktop_chat.core.records import MAX_MESSAGE_CHARACTERS, Persona, SavedMessage
from desktop_chat.ui.actions import conversations, forgetting
from desktop_chat.ui.conversation import tools, turns
from desktop_chat.ui.conversation.composer import Composer
from desktop_chat.ui.conversation.editing import ask_new_wording
from desktop_chat.ui.conversation.entries import UNSAVED, Bubble, Entry, Note, Typing, arrange
from desktop_chat.ui.conversation.history import History
from desktop_chat.ui.conversation.modes import ModeLine
from desktop_chat.ui.conversation.welcome import Welcome
from desktop_chat.ui.conversation.why import why_dialog
from desktop_chat.ui.kit import (
    Button,
    Dialog,
    EmptyView,
    announce,
    centred,
    column,
    frame,
    label,
    row,
    text_field,
)
from desktop_chat.ui.preferences import draft_key
from desktop_chat.ui.services import Services

if TYPE_CHECKING:
    from desktop_chat.chat.turn import Edit

_WHAT_PRIVATE_MEANS = (
    "It knows what it knew before. What you say here is never saved, and is gone when "
    "you close this conversation or quit."
)
_REMINDER_CHECK_MS = 60_000


@dataclass(slots=True)
class _Chat:
    """A conversation on show. It has no id until its first message is sent."""

    persona: Persona
    id: int | None
    greeting: Greeting
    starts_in_play: bool = False

    @property
    def key(self) -> str:
        return draft_key(self.persona.id, self.id)


def _opening(chat: _Chat, first: SavedMessage) -> list[SavedMessage]:
    """A new conversation's messages, before the store has them."""
    greeting = replace(first, role="persona", sender=chat.persona.name, text=chat.greeting.text)
    return [greeting, first] if greeting.text else [first]


def _note(message_id: int, change: Change, mine: bool) -> Note:
    return Note(message_id, change.note, mine, None if change.kind == "kept" else change)


class ChatPage(QWidget):
    began = Signal()
    """The new conversation on show now has an id."""

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self._chat: _Chat | None = None
        self._awaited: dict[str, list[Entry]] = {}
        self._send_next = False
        self.history = History(services.worker)
        self.welcome = Welcome(services.larger)
        self.composer = Composer()
        self._views = QStackedWidget()
        self._views.addWidget(self.history)
        self._views.addWidget(self.welcome)
        self._blank = EmptyView("lock", TITLE, _WHAT_PRIVATE_MEANS)
        self._views.addWidget(self._blank)
        self.modes = ModeLine(services.worker)
        self.close_private = Button("Close and forget it", self._close_private)
        notice = label("Nothing here is saved, not even a reminder.")
        self._private = frame(
            row(notice, self.close_private, margins=(24, 6, 16, 6), grow=notice), "private"
        )
        self._private.hide()
        below = centred(column(self.composer, self.modes, gap=4, margins=(24, 6, 24, 8)))
        self.setLayout(column(self._private, self._views, below, gap=0, grow=self._views))
        self.setFocusProxy(self.composer)
        self.composer.send_wanted.connect(self.send_draft)
        self.composer.chips.picked.connect(self._send)
        self.composer.field.textChanged.connect(self._keep_draft)
        self.welcome.example_picked.connect(self._propose)
        self.welcome.wizard_wanted.connect(lambda: services.wizard_wanted.emit(None))
        self.history.wanted.connect(self.use_tool)
        self.history.stretch_shown.connect(self._show_view)
        self.history.undo_wanted.connect(self._undo)
        services.private_closed.connect(self._leave_private)
        services.erased.connect(self._drop_passing_words)
        services.replaced.connect(self._close)
        self._checks = QTimer(self, interval=_REMINDER_CHECK_MS)
        self._checks.timeout.connect(self.raise_what_is_due)

    @property
    def conversation_id(self) -> int | None:
        return self._chat.id if self._chat else None

    def open(self, persona: Persona, conversation_id: int | None, at: int | None = None) -> None:
        """Show a conversation, at its end or at a message; with no id, a new one."""
        typed_early = "" if self._chat else self.composer.field.text()
        chat = _Chat(persona, conversation_id, Greeting(persona.greeting))
        if not self._chat or self._chat.key != chat.key:
            self._chat, self._send_next = chat, False
            self.modes.show_conversation(conversation_id)
            self._private.setVisible(is_private(conversation_id))
            self.composer.set_text(
                self._services.preferences.drafts.get(chat.key, "") + typed_early
            )
            self.composer.chips.offer(())
        self.history.open(conversation_id, at)
        self.show_persona(persona)
        self._show_waiting()

    def show_persona(self, persona: Persona) -> None:
        if self._chat:
            self._chat.persona = persona
        self.history.persona_name = persona.name
        self.welcome.show_persona(persona)
        self.composer.field.setPlaceholderText(f"Message {persona.name}")
        self.raise_what_is_due()

    def raise_what_is_due(self) -> None:
        """In the greeting of a new conversation, or as a message at the end of the latest one."""
        chat = self._chat
        if not chat or chat.key in self._awaited:
            return
        persona, conversation_id, worker = chat.persona, chat.id, self._services.worker

        def greet(greeting: Greeting) -> None:
            if chat is self._chat and not chat.id and chat.key not in self._awaited:
                chat.greeting = greeting
                text = greeting.text or f"Say hello to {persona.name}"
                self.welcome.greet(text, is_acquainted=greeting.is_acquainted)

        def show(has_spoken: bool) -> None:
            if has_spoken and chat is self._chat and chat.key not in self._awaited:
                self.history.open(conversation_id)
                self._services.changed.emit()

        if conversation_id:
            worker.do(lambda app: app.greetings.speak_up(persona, conversation_id), show)
        else:
            worker.do(lambda app: app.greetings.opening(persona), greet)
        self._watch_for_reminders()

    def _watch_for_reminders(self) -> None:
        """With none waiting, an idle window never wakes."""
        self._services.worker.do(
            lambda app: app.agenda.has_reminder_to_give(),
            lambda has_one: self._checks.start() if has_one else self._checks.stop(),
        )

    def send_draft(self) -> None:
        text = self.composer.field.text().strip()
        if len(text) > MAX_MESSAGE_CHARACTERS:
            self._services.banner.warn(
                f"A message can have {MAX_MESSAGE_CHARACTERS:,} characters at most, and this one "
                f"has {len(text):,}. It is still in the box: shorten it, or send it in parts."
            )
        elif self._chat and self._chat.key in self._awaited:
            self._send_next = bool(text)
        elif self._chat and text:
            self.composer.set_text("")
            self._send(text)

    def use_tool(self, name: str, message: SavedMessage | None) -> None:
        """Nothing happens if that tool is not offered on the message."""
        uses: dict[str, Callable[[SavedMessage], object]] = {
            tools.EDIT: self._edit,
            tools.DELETE: lambda mine: forgetting.delete_message(self, self._services, mine),
            tools.GOOD: lambda reply: self._rate(reply, True),
            tools.BAD: lambda reply: self._rate(reply, False),
            tools.AGAIN: lambda _: self.try_again(),
            tools.CORRECT: self.correct,
            tools.WHY: self.explain,
            tools.EARLIER: lambda reply: self._step(reply, -1),
            tools.LATER: lambda reply: self._step(reply, 1),
        }
        if message and name in self.history.offered(message):
            uses[name](message)

    def try_again(self) -> None:
        shown = self.history.stretch
        if self._chat and self.history.retry_id and shown.messages[-1].why:
            self._await_reply(self._chat, [])
            self.history.show_stretch(replace(shown, messages=shown.messages[:-1]), follow=True)
            self._ask(self._chat, None)

    def explain(self, reply: SavedMessage | None) -> None:
        if reply and reply.why:
            why_dialog(self, reply).open()

    def correct(self, reply: SavedMessage | None) -> None:
        if not (reply and reply.why):
            return
        field = text_field("A better reply", text=reply.text)
        field.selectAll()
        field.setFixedHeight(110)
        advice = (
            f"What should {reply.sender} have said? It is used from now on when you write "
            "something like this, and in the next training."
        )
        dialog = Dialog(self, "Correct this reply", label(advice, "muted"), field, verb="Teach it")
        dialog.require(field)
        dialog.ask(lambda: self._teach(reply, field.toPlainText().strip()))

    def _teach(self, reply: SavedMessage, better: str) -> None:
        def taught(_: object) -> None:
            self.history.notes.pop(reply.id, None)
            self.history.read_again()
            self.composer.chips.offer(())
            self._services.banner.tell("Taught. You can change it later under Replies.")

        self._services.worker.do(
            lambda app: app.companion.correct(reply.conversation_id, reply.id, better),
            taught,
        )

    def _rate(self, reply: SavedMessage, liked: bool) -> None:
        """The same thumb a second time takes it back."""
        standing = self.history.standing(reply)
        rating = None if standing.liked is liked else liked
        self.history.standings = {
            **self.history.standings,
            reply.id: replace(standing, liked=rating),
        }
        self.history.redraw()
        self._services.worker.do(
            lambda app: app.conversations.rate(reply, rating), lambda _: self.history.read_again()
        )

    def _step(self, reply: SavedMessage, steps: int) -> None:
        def stepped(_: None) -> None:
            self.history.notes.pop(reply.id, None)
            self.composer.chips.offer(())
            self.history.read_again()

        if tools.is_possible(
            tools.LATER if steps > 0 else tools.EARLIER, self.history.standing(reply)
        ):
            self._services.worker.do_in(
                reply.conversation_id, lambda app: turns.step(app, reply.id, steps), stepped
            )

    def _edit(self, message: SavedMessage) -> None:
        chat, shown = self._chat, self.history.stretch
        if not chat or chat.key in self._awaited:
            return
        later = [one for one in shown.messages if one.id > message.id]
        is_last = shown.at_end and len(later) < 2 and all(one.why for one in later)
        # Sent again after the game is over, a line from it would be believed.
        if is_last and (message.mark != "play" or self.modes.play.isChecked()):
            advice = "It is sent again, in place of this message and the reply to it."
            ask_new_wording(
                self, message, advice, "Send", lambda text: self._resend(chat, message, text)
            )
        else:
            advice = "Later messages stay. Its reply goes if it repeats words that you take out."
            ask_new_wording(self, message, advice, "Save", lambda text: self._reword(message, text))

    def _resend(self, chat: _Chat, old: SavedMessage, text: str) -> None:
        def deleted(erasure: Erasure) -> None:
            forgetting.report(self._services, old, erasure, "The earlier wording is deleted")
            self._ask(chat, text)

        shown = self.history.stretch
        before = tuple(one for one in shown.messages if one.id < old.id)
        self._await_reply(chat, [Bubble(replace(old, id=UNSAVED, text=text), "")])
        self.history.show_stretch(replace(shown, messages=before), follow=True)
        self._services.worker.do_in(
            chat.id,
            lambda app: app.knowledge.forgetting.delete_message(old.id),
            deleted,
            lambda error: self._failed(chat, text, error),
        )

    def _reword(self, old: SavedMessage, text: str) -> None:
        def edited(edit: "Edit") -> None:
            forgetting.report(self._services, old, edit.erasure, "The earlier wording is deleted")
            self.history.notes[old.id] = [_note(old.id, change, True) for change in edit.changes]
            self._watch_for_reminders()

        self._services.worker.do_in(
            old.conversation_id, lambda app: turns.edit_in_place(app, old.id, text), edited
        )

    def _close_private(self) -> None:
        if self._chat and self._chat.id:
            conversations.close_private(self._services, self._chat.persona.id, self._chat.id)

    def _leave_private(self, conversation_id: int) -> None:
        self.history.notes = {k: v for k, v in self.history.notes.items() if not is_private(k)}
        if self._chat and self._chat.id == conversation_id:
            self._services.chat_wanted.emit(self._chat.persona.id)
            self.history.open(None)

    def _send(self, text: str) -> None:
        chat = self._chat
        if not chat or chat.key in self._awaited:
            return
        self._services.banner.dismiss_problem()
        chat.starts_in_play = self.modes.play.isChecked()
        self.composer.setFocus()
        if not self.history.stretch.at_end:
            self.history.open(chat.id)
        unsaved = SavedMessage(UNSAVED, chat.id or 0, "user", "", text, datetime.now())
        shown = [Bubble(unsaved, "")] if chat.id else arrange(_opening(chat, unsaved), {})
        self._await_reply(chat, shown)
        if chat.id:
            self._ask(chat, text)
            return
        persona, greeting = chat.persona, chat.greeting
        self._services.worker.do(
            lambda app: turns.begin_conversation(app, persona, greeting),
            lambda conversation_id: self._begun(chat, conversation_id, text),
            lambda error: self._failed(chat, text, error),
        )

    def _begun(self, chat: _Chat, conversation_id: int, text: str) -> None:
        awaited = self._awaited.pop(chat.key)
        self._services.preferences.drafts.pop(chat.key, None)
        chat.id = conversation_id
        self._awaited[chat.key] = awaited
        if chat.starts_in_play:
            self._services.worker.do(
                lambda app: app.conversations.set_role_play(conversation_id, True)
            )
        if chat is self._chat:
            self.modes.show_conversation(conversation_id)
            self.history.conversation_id = conversation_id
            self._keep_draft()
            self.began.emit()
        self._services.changed.emit()
        self._ask(chat, text)

    def _await_reply(self, chat: _Chat, shown: Sequence[Entry]) -> None:
        self._awaited[chat.key] = [*shown, Typing(chat.persona.name)]
        self.composer.chips.offer(())
        self._show_waiting()

    def _show_waiting(self) -> None:
        assert self._chat
        self.history.awaited = self._awaited.get(self._chat.key, ())
        self._show_view()
        self.history.redraw(follow=True if self.history.awaited else None)

    def _show_view(self) -> None:
        history, shown = self.history, self.conversation_id
        if history.awaited or history.stretch.messages or (shown and not is_private(shown)):
            self._views.setCurrentWidget(history)
        else:
            self._views.setCurrentWidget(self._blank if shown else self.welcome)

    def _ask(self, chat: _Chat, text: str | None) -> None:
        conversation_id = chat.id
        assert conversation_id
        self._services.worker.do_in(
            conversation_id,
            lambda app: turns.answer(app, conversation_id, text),
            lambda answered: self._answered(chat, answered),
            lambda error: self._failed(chat, text or "", error),
        )

    def _answered(self, chat: _Chat, answered: turns.Answered) -> None:
        self._awaited.pop(chat.key, None)
        turn = answered.turn
        if answered.turn.erasure:
            self._services.erased_facts(answered.turn.erasure)
        if turn.notice:
            self._services.banner.warn(turn.notice)
        for change in turn.changes:
            mine = change.fact.message_id != turn.reply.id
            under = turn.message.id if mine else turn.reply.id
            self.history.notes.setdefault(under, []).append(_note(under, change, mine))
        self._watch_for_reminders()
        for event, text in answered.events:
            note = Note(turn.message.id, text, True, event)
            self.history.notes.setdefault(turn.message.id, []).append(note)
        if self._chat and self._chat.key == chat.key:
            self.history.awaited = ()
            self.history.show_stretch(answered.stretch, follow=True)
            self.composer.chips.offer(turn.suggestions)
            announce(self, f"{turn.reply.sender}: {turn.reply.text}")
        self._services.changed.emit()
        if self._send_next:
            self._send_next = False
            self.send_draft()

    def _failed(self, chat: _Chat, text: str, error: UserError) -> None:
        """Give the text back as the draft, ahead of anything typed since."""
        self._awaited.pop(chat.key, None)
        self._send_next = False
        drafts = self._services.preferences.drafts
        drafts[chat.key] = "\n".join(filter(None, (text, drafts.get(chat.key))))
        if self._chat and self._chat.key == chat.key:
            self.composer.set_text(drafts[chat.key])
            self.open(self._chat.persona, chat.id)
        self._services.worker.failed.emit(error)

    def _undo(self, note: Note) -> None:
        change, notes = note.change, self.history.notes[note.message_id]
        assert change
        place = notes.index(note)

        def show(shown: Note) -> None:
            notes[place] = shown
            self.history.redraw()

        def failed(error: UserError) -> None:
            show(note)
            self._services.worker.failed.emit(error)

        def undo(app: App) -> None:
            if isinstance(change, Event):
                app.agenda.undo(change)
            else:
                app.knowledge.undo(change)

        show(replace(note, text=f"Undone. {note.text}", change=None))
        self._services.worker.do(undo, failed=failed)

    def _propose(self, example: str) -> None:
        self.composer.field.moveCursor(QTextCursor.MoveOperation.End)
        self.composer.field.insertPlainText(" " * bool(self.composer.field.text()) + example)
        self.composer.setFocus()

    def _keep_draft(self) -> None:
        if self._chat:
            drafts = self._services.preferences.drafts
            drafts[self._chat.key] = self.composer.field.text()
            if not drafts[self._chat.key]:
                del drafts[self._chat.key]
            self._services.save_soon()

    def _drop_passing_words(self) -> None:
        self.history.notes.clear()
        self.composer.chips.offer(())
        self.history.read_again()
        self.raise_what_is_due()

    def _close(self) -> None:
        self._chat = None
        self.composer.set_text("")
        self.history.open(None)
        self._drop_passing_words()
