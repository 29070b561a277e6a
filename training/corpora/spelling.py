"""Tokenised or lower-cased corpus text, back in the spelling that people write."""

import functools
import re
from collections import Counter, defaultdict

from training.corpora import general, persona

_WORD = re.compile(r"[A-Za-z]+")
_STEPS = [
    (r"[’‘`]", "'"),
    (r"\s+", " "),
    (r" ?' (s|t|m|d|ll|re|ve)\b", r"'\1"),
    (r" ([.,!?;:%)])", r"\1"),
    (r"([$(]) ", r"\1"),
    (r"(?<=[a-z]{2})([.!?])(?=[A-Z])", r"\1 "),
]
# Persona-Chat spells contractions out and ConvAI2 does not, so both are brought to the short form.
_SHORT_FORMS = [
    (r"\bi am (?=\w)", "i'm "),
    (r"\b(that|it|what) is (?=\w)", r"\1's "),
    (r"\b(do|does|did) not\b", r"\1n't"),
    (r"\bcan ?not\b", "can't"),
    (r"\bi will (?=\w)", "i'll "),
    (r"\bi have (?=been|never|always|got|heard|seen)", "i've "),
]


def tidy(text: str) -> str:
    """Mend spacing, and give capitals to sentences and to "I"."""
    for pattern, replacement in _STEPS:
        text = re.sub(pattern, replacement, text)
    return re.sub(r"^[a-z]|(?<=[^.][.!?] )[a-z]|\bi\b", lambda m: m[0].upper(), text.strip())


def restore(text: str) -> str:
    """Also bring back contractions and the capitals of names, for lower-cased corpora."""
    for pattern, replacement in _SHORT_FORMS:
        text = re.sub(pattern, replacement, text)
    capitals = _usual_capitals()
    return tidy(_WORD.sub(lambda word: capitals.get(word[0], word[0]), text))


@functools.cache
def _usual_capitals() -> dict[str, str]:
    """Words that the naturally cased corpora mostly capitalise in mid-sentence."""
    forms: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for corpus in (persona.multi_session_chat, general.empathetic_dialogues):
        for chat in corpus():
            for word in re.findall(r"(?<=[a-z,] )[A-Za-z]+", "\n".join(chat.turns)):
                forms[word.lower()][word] += 1
    usual = {word: counts.most_common(1)[0][0] for word, counts in forms.items()}
    return {word: form for word, form in usual.items() if form != word and len(word) > 1}
