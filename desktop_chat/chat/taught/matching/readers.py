"""The encoders that can read taught prompts."""

from collections.abc import Sequence
from dataclasses import dataclass

from desktop_chat.chat.taught.matching.meaning import Meanings, TokenEncoder, read_meanings
from desktop_chat.chat.taught.matching.words import word_set
from desktop_chat.models.encoders import shared_encoder

_END_OF_LATIN = "\u0250"


@dataclass(frozen=True, slots=True)
class Reader:
    encoder: TokenEncoder
    multilingual: bool

    def read(self, wordings: Sequence[Sequence[str]]) -> Meanings:
        """The meaning of each list of plain words; zero where the encoder lacks the script."""
        texts = [" ".join(words) for words in wordings]
        return read_meanings(self.encoder, [text * self._knows_script(text) for text in texts])

    def understands(self, words: Sequence[str]) -> bool:
        """To the English encoder, all sentences of another language look much alike."""
        if not self._knows_script("".join(words)):
            return False
        spelled = [word for word in words if word.isalpha()]
        unknown = sum(self.encoder.tokenizer.token_to_id(word) is None for word in spelled)
        english = sum(word in word_set("function_words") for word in spelled)
        return self.multilingual or unknown < 2 or unknown < 0.4 * len(spelled) + english

    def _knows_script(self, text: str) -> bool:
        letters = [character for character in text if character.isalpha()]
        latin = sum(letter < _END_OF_LATIN for letter in letters)
        return bool(letters) and (self.multilingual or 2 * latin > len(letters))


def reader_for(*, multilingual: bool) -> Reader:
    if not multilingual:
        return Reader(shared_encoder(), multilingual=False)
    from desktop_chat.models.encoders import shared_multilingual_encoder

    return Reader(shared_multilingual_encoder(), multilingual=True)


def choose_reader(*, multilingual: bool) -> Reader:
    """The reader that the user has just asked for, downloaded if need be."""
    if multilingual:
        from desktop_chat.models.encoders import download_multilingual_encoder

        download_multilingual_encoder()
    return reader_for(multilingual=multilingual)
