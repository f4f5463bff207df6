"""Bytes as text, whether they are gzipped or not, in the encodings that spreadsheets save."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

from userfiles.errors import UserFileError
from userfiles.rows import MAX_ROW_CHARACTERS

GZIP_MAGIC = b"\x1f\x8b"
_SAMPLE_BYTES = 2**18
_CHARACTERS_FOR_A_STRAY = 2  # beyond ASCII; in a code page, far fewer are valid UTF-8 by chance
# Unicode, and the code page that Excel's plain CSV has in each edition of Windows.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{page}" for page in (874, 932, 949, *range(1250, 1259))),
    *("gb18030", "big5"),
)


def open_text(name: str, file: io.BufferedReader, max_bytes: int | None = None) -> io.TextIOWrapper:
    """Return the file's text as a stream. A byte that does not decode becomes half a surrogate pair."""
    from chardet import detect

    with decodable(name):
        unpacked = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(GZIP_MAGIC) else file
        stream = io.BufferedReader(_Bounded(name, unpacked, max_bytes), _SAMPLE_BYTES)
        sample = _without_stray_bytes(stream.peek())
        encoding = detect(sample, include_encodings=_ENCODINGS, compat_names=False)["encoding"]
    return io.TextIOWrapper(
        stream, "utf-8" if encoding == "ascii" else encoding or "utf-8", "surrogateescape", ""
    )


def opening_of(text: io.TextIOWrapper) -> str:
    """Return how a stream from `open_text` starts, without its blank lines, and leave it unread."""
    return cast(io.BufferedReader, text.buffer).peek().decode(text.encoding, "ignore").lstrip()


def read_lines(name: str, text: io.TextIOWrapper) -> Iterator[str]:
    with text, decodable(name):
        for number, line in enumerate(iter(lambda: text.readline(MAX_ROW_CHARACTERS + 1), ""), 1):
            if len(line) > MAX_ROW_CHARACTERS:
                raise UserFileError(f"{name}, line {number}: longer than {MAX_ROW_CHARACTERS:,} characters.")
            yield line


@contextmanager
def decodable(name: str) -> Iterator[None]:
    """Turn the errors of unpacking and decoding into one that names the file."""
    try:
        yield
    except (gzip.BadGzipFile, EOFError, zlib.error, UnicodeError) as error:
        raise UserFileError(f"{name} is damaged or cut short: {error}.") from error


def _without_stray_bytes(sample: bytes) -> bytes:
    """Return UTF-8 without its few broken bytes, for which all of it would be taken for a code page."""
    text = sample.decode(errors="ignore")
    valid, accented = text.encode(), len(text) - len(text.encode("ascii", "ignore"))
    return valid if accented >= _CHARACTERS_FOR_A_STRAY * (len(sample) - len(valid)) else sample


class _Bounded(io.RawIOBase):
    """A stream that stops with an error once it has given more than `max_bytes`."""

    def __init__(self, name: str, stream: io.BufferedIOBase, max_bytes: int | None) -> None:
        self._name, self._stream, self._max_bytes, self._given = name, stream, max_bytes, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = self._stream.readinto(buffer)
        self._given += size
        if self._max_bytes and self._given > self._max_bytes:
            raise UserFileError(
                f"{self._name} unpacks to more than {self._max_bytes // 10**6:,} MB. Split it."
            )
        return size
