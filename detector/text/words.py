"""What a word is. Texts and queries are cut into words here, so every index agrees on the hits."""

import re
import unicodedata
from collections.abc import Iterator

MAX_WORD_LENGTH = 64

# Thai, kana and ideographs are written without spaces: each is a word, and a query is a phrase of them.
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]")
_ACCENTS = re.compile("[\u0300-\u036f]")
_INVISIBLE = "\u00ad\u200c\u200d\u2060"
_RUN = re.compile(r"[^ ]+")


class _Folding(dict[int, str]):
    """For `str.translate`: a character in lower case without its accents, or a space if it parts words."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if character in _INVISIBLE:
            folded = ""
        elif unicodedata.category(character)[0] in "LNM":
            bare = _ACCENTS.sub(
                "", unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold())
            )
            folded = "".join(part if unicodedata.category(part)[0] in "LNM" else " " for part in bare)
            folded = _UNSPACED.sub(r" \g<0> ", folded)
        else:
            folded = " "
        self[code] = folded
        return folded


_FOLDING = _Folding()


def words(text: str) -> list[str]:
    """Return a text's words, in lower case and without accents."""
    found = text.translate(_FOLDING).split()
    if max(map(len, found), default=0) > MAX_WORD_LENGTH:
        return [word[:MAX_WORD_LENGTH] for word in found]
    return found


def located_words(text: str) -> Iterator[tuple[str, int, int]]:
    """Yield `words(text)`, each with the start and end of the characters that it came from."""
    pieces = [_FOLDING[ord(character)] for character in text]
    origins = [offset for offset, piece in enumerate(pieces) for _ in piece]
    for run in _RUN.finditer("".join(pieces)):
        yield run[0][:MAX_WORD_LENGTH], origins[run.start()], origins[run.end() - 1] + 1
