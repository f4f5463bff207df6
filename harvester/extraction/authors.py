"""Who wrote the story."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser

from harvester.extraction.blocks import Block
from harvester.extraction.declared import Declared, listed, tidy

_META = ("author", "article:author", "parsely-author", "sailthru.author", "citation_author", "dc.creator", "dcterms.creator", "byl", "og:article:author", "cxenseparse:author")
_BY = r"(?:(?:written|posted|published|story|words|reported|text|geschrieben|ein artikel|veröffentlicht) )?(?:by|von|par|por|door|av|af|di)\b:?|(?:author|autor|autorin|auteur|text|автор) ?:"
_LEADING = re.compile(rf"^(?:{_BY})\s*", re.I)
_BYLINE = re.compile(rf"(?:^|[|·•] ?|\d,? )(?:{_BY})\s*(.+)", re.I)
_BETWEEN = re.compile(r"\s*(?:[,;&、]|\s(?:and|und|et|y|e|og|och|en|и|with)\s)\s*")
_AFTER = re.compile(r"\s(?:[-–—/]|on|am|in|for|at)\s|[|·•(]|\s\d|\b(?:updated|published|posted)\b", re.I)
_NOT_A_NAME = re.compile(r"https?:|www\.|@|^\W*$|^\d+$|\d{4}|^(?:authors?|autor(?:in)?|by|von|unknown|null|none)$", re.I)
_JOB = re.compile(r"\b(?:correspondent|reporter|editor|writer|columnist|contributor|ph\.?d|m\.?d|jr)\b", re.I)


def find_authors(tree: LexborHTMLParser, declared: Declared, credits: list[Block]) -> tuple[str, ...]:
    for bylines in _bylines(tree, declared, credits):
        names = {name.casefold(): name for byline in bylines[:50] for name in _names(byline)}
        if names:
            return tuple(names.values())
    return ()


def _names(byline):
    byline = _AFTER.split(_LEADING.sub("", byline), maxsplit=1)[0]
    parts = [part.strip(" :") for part in _BETWEEN.split(byline)]
    return [p for i, p in enumerate(parts) if not _NOT_A_NAME.search(p) and len(p.split()) <= 5 and len(p) > 1 and not (i and _JOB.search(p))]


def _bylines(tree, declared, credits):
    by_id = {t["@id"]: t for t in declared.things if isinstance(t.get("@id"), str) and "name" in t}
    names = []
    for author in listed(declared.linked("author"))[:50]:
        if isinstance(author, dict):
            author = author.get("name") or by_id.get(tidy(author.get("@id")), {}).get("name")
        names += map(tidy, listed(author)[:50])
    yield names
    for name in _META:
        yield [tidy(v) for v in declared.meta.get(name, [])[:50]]
    for selector in ('[itemprop~=author] [itemprop~=name]', '[rel~=author]', '[itemprop~=author]', '[class*=author-name i],[class*=authorname i],[class*=author__name i],.author a,.byline a[href*=author]', '.author,.byline'):
        if node := tree.css_first(selector):
            yield [tidy(node.attrs.get("content") or node.text(separator=" "))]
    for block in credits:
        if found := _BYLINE.search(block.text):
            yield [found[1]]
