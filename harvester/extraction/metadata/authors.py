"""Who wrote the article."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from harvester.extraction.dates.timestamps import read_timestamp
from harvester.extraction.markup.blocks import Block, Box
from harvester.extraction.markup.text import tidy
from harvester.extraction.metadata.credits import SMALL_BOX, Credits
from harvester.extraction.metadata.declared import Declared, listed

_META = (
    "author", "article:author", "og:article:author", "parsely-author", "sailthru.author", "citation_author",
    "dc.creator", "dcterms.creator", "byl", "cxenseparse:author", "dable:author",
)  # fmt: skip
_BY = (
    r"(?:(?:written|posted|published|story|words|reported|interview|text"
    r"|geschrieben|ein artikel|veröffentlicht|écrit|escrito) )?"
    r"(?:by|von|par|por|door|av|af|di)\b:?|(?:authors?|autor(?:in|en)?|auteur|автор) ?:|text:"
)
_LEADING_BY = re.compile(rf"^(?:{_BY}) ?", re.I)
_BYLINE = re.compile(rf"(?:^|[|·•] ?|(?:\d[,.]?|[ap]\.?m\.?)(?-i: [A-Z]{{3,4}})? )(?:{_BY}) ?(.+)", re.I)
_BETWEEN_NAMES = re.compile(r" ?(?:(?:,? (?:and|und|et|y|e|og|och|en|и|with) )|[,;&、]) ?")
_AFTER_NAMES = re.compile(
    r" (?:[-–—/]|[Oo]n|am|in|[Ff]or|at)(?: |$)|[|·•⋅(]| \d"
    r"|\b(?i:(?:last )?updated|published|posted|stand(?=:))\b| 기자"
)
_NOT_A_NAME = re.compile(
    r"https?:|www\.|@|^[\W\d]*$|\d{4}|^(?:authors?|autor(?:in)?|by|von|unknown|null|none|undefined|admin(?:istrator)?)$"
    r"|\b(?:articles|posts|profile|follow|login)\b",
    re.I,
)
_JOB = re.compile(
    r"\b(?:correspondent|reporter|editor|writer|columnist|contributor|founder|ph\.?d|m\.?d|jr)\b", re.I
)
_AUTHOR_BOX = re.compile(r"author|byline|autor|auteur|writer", re.I)
_AUTHOR_MARKS = (
    '[rel~="author"], [itemprop~="author"], [class*="author" i],'
    ' a[href*="/author"], a[href*="/autor"], a[href*="/auteur"]'
)
_PARTICLE = re.compile("al|bin|das?|de|del|della|den|der|di|dos?|du|el|la|le|ten|ter|van|von|y|zu")
_MONTH_AND_DAY = re.compile(r"\b[^\W\d]{3,9}\.? \d\d?(?:st|nd|rd|th)?[ ,]+\d{4}")
_MOST_NAMES = 50
_LONGEST_NAME, _MOST_NAME_WORDS = 80, 5
_LARGEST_AUTHOR_BOX = 6  # blocks
_MOST_PIECES = 20  # of text in an author's element


def find_authors(declared: Declared, credits: Credits) -> tuple[str, ...]:
    """Return the names in the best byline. The outlet's own counts only where the page names nobody else."""
    outlet: list[str] = []
    for names in _candidates(declared, credits):
        names = list({name.casefold(): name for name in reversed(names[:_MOST_NAMES])}.values())[::-1]
        if people := [name for name in names if not declared.is_site(name)]:
            return tuple(people)
        outlet = outlet or names
    return tuple(outlet)


def is_byline(text: str) -> bool:
    return bool((found := _BYLINE.search(text)) and _people(tidy(found[1])))


def _candidates(declared: Declared, credits: Credits) -> Iterator[list[str]]:
    yield [name for byline in _linked_authors(declared) for name in _names(byline)]
    for key in _META:
        yield [name for byline in declared.meta.get(key, [])[:_MOST_NAMES] for name in _names(tidy(byline))]
    yield from _shown(credits.above)
    yield from _shown(credits.below)


def _shown(lines: list[Block]) -> Iterator[list[str]]:
    for line in lines:
        if found := _BYLINE.search(line.text):
            yield _people(tidy(found[1]), alone=found.start() == 0 and len(found[1].split()) == 1)
    for line in lines:
        yield _marked(line)


def _linked_authors(declared: Declared) -> Iterator[str]:
    by_id = {tidy(thing["@id"]): thing for thing in declared.things if "@id" in thing and "name" in thing}
    for author in listed(declared.linked("author"))[:_MOST_NAMES]:
        if isinstance(author, dict):
            author = author.get("name") or by_id.get(tidy(author.get("@id")), {}).get("name")
        yield from map(tidy, listed(author)[:_MOST_NAMES])


def _marked(line: Block) -> list[str]:
    """Return the people in a line that the markup calls an author's."""
    box = line.box
    if box.length <= SMALL_BOX and box.parent:
        marks: list[LexborNode] = box.node.css(_AUTHOR_MARKS)[:_MOST_NAMES]
        links = [name for mark in marks if mark.tag == "a" for name in _names(_first_text(mark))]
        if people := links or [name for mark in marks for name in _people(_first_text(mark))]:
            return people
    around: list[Box | None] = [box, box.parent, box.parent and box.parent.parent]
    is_marked = any(b and b.length <= _LARGEST_AUTHOR_BOX and _AUTHOR_BOX.search(b.classes) for b in around)
    return _people(tidy(line.text)) if is_marked else []


def _first_text(node: LexborNode) -> str:
    """Return the first piece of text that is more than "By". A job title often follows with no space."""
    pieces = (
        _LEADING_BY.sub("", tidy(piece)) for piece in node.text(separator="\0").split("\0", _MOST_PIECES)
    )
    return next(filter(None, pieces), "")


def _names(byline: str) -> list[str]:
    byline = _AFTER_NAMES.split(_LEADING_BY.sub("", byline), maxsplit=1)[0]
    parts = [part.strip(" :") for part in _BETWEEN_NAMES.split(byline)]
    return [
        part
        for place, part in enumerate(parts)
        if 1 < len(part) < _LONGEST_NAME and len(part.split()) <= _MOST_NAME_WORDS
        if not _NOT_A_NAME.search(part) and not (place and _JOB.search(part))
    ]


def _before_date(byline: str) -> str:
    """Return the byline up to a date that begins with its month. Other dates end a name by their digits."""
    found = _MONTH_AND_DAY.search(byline)
    return byline[: found.start()] if found and read_timestamp(byline[found.start() :]) else byline


def _people(byline: str, *, alone: bool = False) -> list[str]:
    """Return the names of people in a text that may be no byline at all, as "By the time help came" is.

    With `alone`, the first name may be a single word, as an agency's is.
    """
    people: list[str] = []
    for name in _names(_before_date(byline)):
        words = [word for word in name.split() if not _PARTICLE.fullmatch(word)]
        is_name = all(word[0].isalpha() and not word[0].islower() for word in words)
        if not is_name or ":" in name or _JOB.search(name) or (len(words) < 2 and (people or not alone)):
            break
        people.append(name)
    return people
