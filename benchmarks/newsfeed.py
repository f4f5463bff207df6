"""The texts of a corpus as the pages of a made-up outlet."""

import random
from datetime import UTC, datetime
from pathlib import Path

from tests.support.sites import Story
from userfiles import read_table

_FEWEST_WORDS = 150


def read_texts(corpus: Path) -> list[str]:
    """Whole articles, each once, in a shuffled order that is the same every time."""
    given = (row.first(["text"]) for row in read_table(corpus, [["text"]]))
    texts = sorted({text for text in given if len(text.split()) >= _FEWEST_WORDS})
    random.Random(0).shuffle(texts)
    return texts


def as_story(number: int, text: str, title: str = "") -> Story:
    paragraphs = [line for line in text.splitlines() if line.strip()]
    title = title or " ".join(text.split()[:8])
    return Story(f"/news/{number}", f"{title} ({number})", paragraphs, datetime.now(UTC))
