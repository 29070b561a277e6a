"""The user talking through another app. Of each request, only the new message is ever saved."""

import hashlib
from collections import deque

from desktop_chat.chat.remote.matching import Place, find_place
from desktop_chat.chat.remote.transcript import Transcript
from desktop_chat.chat.turn import HISTORY_MESSAGES, Companion, Turn
from desktop_chat.core.records import Persona, SavedMessage, checked_message
from desktop_chat.store.messages import conversations

_REMEMBERED_ERASURES = 8


class Owner:
    def __init__(self, companion: Companion) -> None:
        self._companion, self._db = companion, companion.db
        self._erasing: deque[tuple[bytes, str]] = deque(maxlen=_REMEMBERED_ERASURES)
        """Requests that erased their own words, and so cannot be found again, with the replies."""

    def reply(
        self, persona: Persona, transcript: Transcript, *, is_retry: bool, seed: int | None
    ) -> str:
        """`is_retry` says that the app never got its answer, and so wants no different one."""
        request = hashlib.sha256(repr((persona.id, transcript.exchanges)).encode()).digest()
        if answered := dict(self._erasing).get(request):
            return answered
        place = find_place(self._db, persona.id, transcript, self._companion.clock())
        if place.saved_as:
            return self._again(persona, transcript, place, place.saved_as, is_retry=is_retry)
        turn = self._say(persona, transcript, place, seed)
        if turn.erasure:
            self._erasing.append((request, turn.reply.text))
        elif turn.changes:  # There may be something to erase again.
            self._erasing.clear()
        return turn.reply.text

    def _say(
        self, persona: Persona, transcript: Transcript, place: Place, seed: int | None
    ) -> Turn:
        """An edited history goes on in a new conversation, and the old one stays as it is."""
        text = checked_message(place.text)
        if place.follows and place.is_at_end:
            return self._companion.say(place.follows.conversation_id, text, seed=seed)
        earlier = self._earlier(persona, transcript, place)
        started = conversations.start_conversation(self._db, persona.id)
        return self._companion.say(started.id, text, seed=seed, earlier=earlier)

    def _again(
        self,
        persona: Persona,
        transcript: Transcript,
        place: Place,
        message: SavedMessage,
        *,
        is_retry: bool,
    ) -> str:
        conversation_id = message.conversation_id
        later = conversations.messages_after(self._db, conversation_id, 2, after_id=message.id)
        old = later[0] if later and later[0].role == "persona" else None
        if old and (is_retry or (old.why and not old.why.can_retry)):
            return old.text
        earlier = self._earlier(persona, transcript, place)
        if later not in ([], [old]):
            return self._companion.try_out(persona, message, earlier) or ""
        is_branch = not place.follows or place.follows.conversation_id != conversation_id
        turn = self._companion.try_again(conversation_id, earlier=earlier if is_branch else ())
        return turn.reply.text

    def _earlier(
        self, persona: Persona, transcript: Transcript, place: Place
    ) -> list[SavedMessage]:
        """The store's own wording where it has one, since the app's may hold erased words."""
        if last := place.follows:
            return conversations.latest_messages(
                self._db, last.conversation_id, HISTORY_MESSAGES, before_id=last.id + 1
            )
        is_erased = self._companion.knowledge.forgetting.is_erased
        sent = transcript.earlier(persona, HISTORY_MESSAGES)
        return [each for each in sent if not is_erased(each.text)]
