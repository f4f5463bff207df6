"""A quick pass over each part of a workbook, before openpyxl reads it.

It refuses a part that would fill the memory, and finds the merged cells and the links, which openpyxl
leaves out when it streams.
"""

import re
import zipfile
from contextlib import suppress
from dataclasses import dataclass, field
from typing import IO, Any
from xml.parsers import expat

from userfiles.errors import UserFileError

_RECORDS = ("row", "si")  # a row, and a shared string: openpyxl holds one at a time
_MOST_RECORDS = 2**21
_MOST_IN_RECORD = 4 * 2**14  # elements: a few for each of Excel's columns
_MOST_OUTSIDE = 300_000  # elements beside the records, which openpyxl holds all at once
_LINK_FORMULA = re.compile(r'HYPERLINK\(\s*"([^"]+)"\s*[,;)]', re.IGNORECASE)


@dataclass(slots=True)
class Survey:
    """What a part says of its cells, by references such as `B2` and `C2:C5`."""

    merged: list[str] = field(default_factory=list)
    link_ids: dict[str, str] = field(default_factory=dict)  # the ids of the part's relationships
    formula_links: dict[str, str] = field(default_factory=dict)


class SurveyedArchive(zipfile.ZipFile):
    """A workbook that surveys each part when it is first opened."""

    def __init__(self, name: str, file: IO[bytes]) -> None:
        super().__init__(file)
        self._name = name
        self.surveys: dict[str, Survey] = {}

    def open(self, name: Any, *arguments: Any, **options: Any) -> IO[bytes]:
        if name not in self.surveys:
            with super().open(name) as part:
                self.surveys[name] = _Surveyor(self._name).read(part)
        return super().open(name, *arguments, **options)


class _Surveyor:
    def __init__(self, name: str) -> None:
        self._name, self._survey = name, Survey()
        self._parser = expat.ParserCreate()
        self._parser.buffer_text = True
        self._records = self._outside = self._inside = 0
        self._in_record = False
        self._cell = ""

    def read(self, part: IO[bytes]) -> Survey:
        self._parser.StartElementHandler, self._parser.EndElementHandler = self._start, self._end
        self._parser.StartDoctypeDeclHandler = lambda *_: self._refuse("declares XML entities")
        with suppress(expat.ExpatError):  # a picture, or damage at which openpyxl stops too
            while chunk := part.read(2**20):
                self._parser.Parse(chunk)
        return self._survey

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if self._in_record:
            self._inside += 1
            if self._inside > _MOST_IN_RECORD:
                self._refuse("has a row with more cells than a spreadsheet can have")
            if tag == "c":
                self._cell = attributes.get("r", "")
            elif tag == "f":
                self._parser.CharacterDataHandler = self._formula
        elif tag in _RECORDS:
            self._in_record, self._inside, self._records = True, 0, self._records + 1
            if self._records > _MOST_RECORDS:
                self._refuse(f"has more than {_MOST_RECORDS:,} rows or texts")
        else:
            self._note(tag, {key.rpartition(":")[2]: value for key, value in attributes.items()})

    def _note(self, tag: str, attributes: dict[str, str]) -> None:
        self._outside += 1
        if self._outside > _MOST_OUTSIDE:
            self._refuse(f"has more than {_MOST_OUTSIDE:,} styles, links and merged cells")
        if tag == "mergeCell":
            self._survey.merged.append(attributes["ref"])
        elif tag == "hyperlink" and "id" in attributes:
            self._survey.link_ids[attributes["ref"]] = attributes["id"]

    def _formula(self, text: str) -> None:
        if self._cell and (link := _LINK_FORMULA.match(text)):
            self._survey.formula_links[self._cell] = link[1]

    def _end(self, tag: str) -> None:
        self._parser.CharacterDataHandler = None
        if tag.rpartition(":")[2] in _RECORDS:
            self._in_record = False

    def _refuse(self, reason: str) -> None:
        raise UserFileError(f"{self._name} {reason}. Save it as CSV.")
