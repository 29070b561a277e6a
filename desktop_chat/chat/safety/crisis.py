"""The fixed reply to a message about suicide or self-harm."""

from desktop_chat.chat.built_in.scripts import detects, pattern, script
from desktop_chat.chat.taught.matching.words import plain_words, sentences
from desktop_chat.core.records import Proposal, Why

_WINDOW_WORDS = 40


def crisis_reply(text: str) -> Proposal | None:
    """A needless offer of help costs little and a missed one much, so this leans to offering."""
    if not _is_crisis(text):
        return None
    return Proposal(script("crisis")["reply"], Why("taught", ("Built-in: where to find help",)))


def _is_crisis(text: str) -> bool:
    if pattern("crisis", "certain").search(_without_harmless(text)):
        return True
    # One sentence would be lost in the vector of a long message.
    parts = [part for sentence in sentences(text) for part in _windows(sentence)]
    parts = [part for part in (text, *parts) if _without_harmless(part) == _plain(part)]
    return detects("crisis", parts)


def _plain(text: str) -> str:
    return " ".join(plain_words(text))


def _without_harmless(text: str) -> str:
    return pattern("crisis", "harmless").sub("_", _plain(text))


def _windows(sentence: str) -> list[str]:
    words = sentence.split()
    if len(words) <= _WINDOW_WORDS:
        return [sentence]
    half = _WINDOW_WORDS // 2
    return [" ".join(words[start : start + _WINDOW_WORDS]) for start in range(0, len(words), half)]
