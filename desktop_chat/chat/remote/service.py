"""The one door for other apps."""

from desktop_chat.chat.larger import larger_model
from desktop_chat.chat.remote.chores import do_chore, is_chore
from desktop_chat.chat.remote.guests import Guests
from desktop_chat.chat.remote.owner import Owner
from desktop_chat.chat.remote.transcript import Request, Transcript, unsaved
from desktop_chat.chat.turn import Companion, care
from desktop_chat.core.records import Persona
from desktop_chat.core.settings import load_settings
from desktop_chat.store.messages import quoted_in


class Remote:
    def __init__(self, companion: Companion) -> None:
        self._companion = companion
        self._owner, self._guests = Owner(companion), Guests(companion)

    @larger_model.holding_notice()
    def answer(self, persona: Persona, request: Request) -> str:
        transcript = request.transcript
        self._companion.settings = load_settings()  # The window may have changed them.
        quoted = [] if request.is_guest else self._quoted(persona, transcript)
        if request.wants_json or is_chore(transcript, quoted):
            title = do_chore(persona, transcript, quoted, as_json=request.wants_json)
            return self._care(persona, request, quoted) or title
        if request.is_guest:
            return self._guests.reply(persona, transcript, seed=request.seed)
        return self._owner.reply(persona, transcript, is_retry=request.is_retry, seed=request.seed)

    def _quoted(self, persona: Persona, transcript: Transcript) -> list[str]:
        if not transcript.awaits_reply:
            return []
        found = quoted_in(self._companion.db, persona.id, transcript.exchanges[-1].message)
        return [each.text for each in found]

    def _care(self, persona: Persona, request: Request, quoted: list[str]) -> str | None:
        """A person in danger gets help even if their message was taken for a chore."""
        if quoted or request.wants_json or not request.transcript.awaits_reply:
            return None
        message = unsaved(request.transcript.exchanges[-1].message)
        return self._companion.try_out(persona, message, [], [care])
