"""Cut a text into the passages that a verdict can give as its reasons."""

from collections.abc import Sequence
from typing import NamedTuple

from detector.text.cleaning import Sentence, clean_sentences
from detector.text.furniture import resembles_furniture
from detector.text.languages import count_words

MAX_PASSAGES = 24
_FEWEST_WORDS_OF_A_REASON = 3


class CleanedPassage(NamedTuple):
    """`span` is the part of the original to mark, or None where no sentence of it is the article's own."""

    text: str
    span: tuple[int, int] | None


def split_passages(text: str) -> list[CleanedPassage]:
    """Return the cleaned sentences of a text, joined evenly where there are more than `MAX_PASSAGES`."""
    found = clean_sentences(text)
    count = min(len(found), MAX_PASSAGES)
    runs = (found[n * len(found) // count : (n + 1) * len(found) // count] for n in range(count))
    return [CleanedPassage(" ".join(each.text for each in run), _span(text, run)) for run in runs]


def _span(text: str, sentences: Sequence[Sentence]) -> tuple[int, int] | None:
    """Return the longest stretch of the sentences that holds no furniture, whether dropped or kept."""
    stretches: list[list[Sentence]] = []
    for sentence in sentences:
        if resembles_furniture(sentence.text):
            continue
        if stretches and not text[stretches[-1][-1].end : sentence.start].strip():
            stretches[-1].append(sentence)
        else:
            stretches.append([sentence])
    words = {(own[0].start, own[-1].end): sum(count_words(each.text) for each in own) for own in stretches}
    return max(
        (span for span in words if words[span] >= _FEWEST_WORDS_OF_A_REASON),
        key=words.__getitem__,
        default=None,
    )
