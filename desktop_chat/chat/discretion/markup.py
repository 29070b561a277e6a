"""Emoji codes and mentions, which Slack and Discord export in place of what the reader saw."""

import re

_DISCORD_EMOJI = re.compile(r"<a?(:\w+:)\d+>")
_DISCORD_MENTION = re.compile(r"<(?:@[!&]?|#)\d{5,}> ?")
_CODES = re.compile(r"(?<![\w:/])(?::[\w+-]{1,60}:)+(?![\w:/])|(?<=\w)(?::[a-z_]{3,60}:)+(?!\S)")
_CODE = re.compile(r":([\w+-]+):")
_SKIN_TONES = {f"skin-tone-{tone}": chr(0x1F3F9 + tone) for tone in range(2, 7)}


def as_seen(text: str) -> str:
    """With each standard code as its emoji. A workspace's own, such as `:parrot2:`, stays."""
    if "<" in text:
        text = _DISCORD_MENTION.sub("", _DISCORD_EMOJI.sub(r"\1", text)).strip() or text
    if text.count(":") < 2:
        return text
    return _CODES.sub(lambda codes: _CODE.sub(_emoji, codes[0]), text)


def without_codes(text: str) -> str:
    """As `as_seen`, less the codes that have no emoji, which a voice must not learn as words."""
    text = as_seen(text)
    if text.count(":") < 2:
        return text
    return re.sub(r"(?<![\w:/])(?::[^\W\d][\w+-]{1,59}:)+(?![\w:/]) ?", "", text).strip()


def _emoji(code: re.Match[str]) -> str:
    from emoji import emojize  # Its tables are slow to load, and most histories have no codes.

    name = code[1]
    if name in _SKIN_TONES:
        return _SKIN_TONES[name]
    spellings = (f":{one}:" for one in (name, name.replace("-", "_")))
    found = (emojize(one, language="alias") for one in spellings)
    return next((one for one in found if not one.startswith(":")), code[0])
