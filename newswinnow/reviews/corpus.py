"""The desk's reviews as a corpus for `train`."""

import json
from collections.abc import Iterator
from dataclasses import asdict

from newswinnow.reviews.store.reviewed_texts import reviewed_texts
from newswinnow.storage.database import Database


def as_jsonl(database: Database) -> Iterator[str]:
    return (json.dumps(asdict(text), ensure_ascii=False) + "\n" for text in reviewed_texts(database))
