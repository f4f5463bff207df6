"""An article's snapshots, as its page shows them and as a WARC file."""

from collections.abc import Iterable, Iterator

from newswinnow.articles.store import articles, snapshots
from newswinnow.articles.store.snapshots import Snapshot
from newswinnow.articles.warc import as_record
from newswinnow.errors import NotFound
from newswinnow.inputs import is_id
from newswinnow.storage.database import Database


def snapshots_of(database: Database, article_id: int) -> list[Snapshot]:
    with database.read() as connection:
        if not (is_id(article_id) and articles.load(connection, [article_id])):
            raise NotFound(f"There is no article {article_id}.")
        return snapshots.of_article(connection, article_id)


def warcs(database: Database, article_ids: Iterable[int]) -> Iterator[bytes]:
    """Yield each article's responses as a part of a gzipped WARC file, which is empty if none is kept."""
    for article_id in article_ids:
        with database.read() as connection:
            responses = snapshots.responses(connection, article_id)
        yield b"".join(map(as_record, responses))


def warc_of(database: Database, article_id: int) -> bytes:
    if not is_id(article_id) or not (warc := next(warcs(database, [article_id]))):
        raise NotFound(f"No snapshot of article {article_id} is kept.")
    return warc
