"""The articles in a WARC file."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from harvester.article import Article
from harvester.extraction import join_pages
from harvester.urls import url_key
from newswinnow.articles.saved_pages import read_page
from newswinnow.articles.warc import WarcEntry, read_warc
from newswinnow.sources.archives.records import ArchiveRecord

_NEXT_PAGE_WITHIN = 1000  # records; an article whose next page has not come by then is stored as partial


def warc_records(path: Path, skip: int = 0) -> Iterator[ArchiveRecord]:
    """Stream what each response after the first `skip` holds, with the pages of one article joined."""
    waiting: dict[str, ArchiveRecord] = {}  # by the address of the next page, oldest first

    def resumable(record: ArchiveRecord, read: int) -> ArchiveRecord:
        return replace(record, done=min((each.done - 1 for each in waiting.values()), default=read))

    for number, entry in islice(enumerate(read_warc(path), 1), skip, None):
        record = _record(number, entry)
        if record.article and (first := waiting.pop(url_key(record.responses[0].url), None)):
            assert first.article
            whole = join_pages(first.article, record.article)
            record = replace(first, article=whole, responses=first.responses + record.responses)
        if record.article and record.article.next_page and url_key(record.article.next_page) not in waiting:
            waiting[url_key(record.article.next_page)] = record
        else:
            yield resumable(record, number)
        for key in [key for key, each in waiting.items() if number - each.done > _NEXT_PAGE_WITHIN]:
            yield resumable(waiting.pop(key), number)
    for key in list(waiting):
        yield resumable(waiting.pop(key), number)


def _record(number: int, entry: WarcEntry) -> ArchiveRecord:
    place, page = f"byte {entry.offset}", read_page(entry)
    if isinstance(page, Article) and entry.response:
        return ArchiveRecord(number, place, page, (entry.response,))
    return ArchiveRecord(number, place, problem=page if isinstance(page, str) else None)
