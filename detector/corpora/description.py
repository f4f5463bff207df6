"""A corpus in figures and words, as in section 5.1 of the MisRoBÆRTa paper."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer

from detector.corpora.corpus import Corpus

SHOWN_WORDS = 10
# A word gives a class away if it is in this share and number of its texts, and this much rarer in the rest.
GIVEAWAY_SHARE = 0.2
GIVEAWAY_TEXTS = 10
GIVEAWAY_RATIO = 10
_TOPIC_TEXTS = 10_000
_TOKEN = re.compile(r"\w+")


@dataclass(frozen=True)
class Profile:
    """The statistics of some texts, whose tokens are runs of letters and digits, in lower case."""

    texts: int
    mean_tokens: float
    min_tokens: int
    max_tokens: int
    std_tokens: float
    unique_tokens: int
    all_tokens: int
    top_words: list[str]
    topic: list[str]


@dataclass(frozen=True)
class Giveaway:
    """`word` is in `share` of the texts of `label`, and in `share_elsewhere` of the others."""

    label: str
    word: str
    share: float
    share_elsewhere: float


@dataclass(frozen=True)
class Description:
    classes: dict[str, Profile]
    whole: Profile
    giveaways: list[Giveaway]


class _Tally:
    def __init__(self) -> None:
        self.texts: list[str] = []
        self.lengths: list[int] = []
        self.tokens: Counter[str] = Counter()
        self.texts_with: Counter[str] = Counter()

    def add(self, text: str, tokens: list[str]) -> None:
        self.texts.append(text)
        self.lengths.append(len(tokens))
        self.tokens.update(tokens)
        self.texts_with.update(set(tokens))

    def profile(self) -> Profile:
        words = [token for token, _ in self.tokens.most_common() if _is_word(token)]
        return Profile(
            texts=len(self.texts),
            mean_tokens=float(np.mean(self.lengths)),
            min_tokens=min(self.lengths),
            max_tokens=max(self.lengths),
            std_tokens=float(np.std(self.lengths)),
            unique_tokens=len(self.tokens),
            all_tokens=sum(self.lengths),
            top_words=words[:SHOWN_WORDS],
            topic=_topic(self.texts, words[:20_000]),
        )


def describe(corpus: Corpus) -> Description:
    """Return each class's token statistics, top words and topic, and the words that give it away."""
    whole, classes = _Tally(), {label: _Tally() for label in corpus.counts}
    for example in corpus.examples:
        tokens = _TOKEN.findall(example.text.lower())
        whole.add(example.text, tokens)
        classes[example.label].add(example.text, tokens)
    return Description(
        classes={label: tally.profile() for label, tally in classes.items()},
        whole=whole.profile(),
        giveaways=[each for label, tally in classes.items() for each in _giveaways(label, tally, whole)],
    )


def _is_word(token: str) -> bool:
    return len(token) > 2 and token.isalpha() and token not in ENGLISH_STOP_WORDS


def _topic(texts: list[str], vocabulary: list[str]) -> list[str]:
    if len(vocabulary) < 2:
        return vocabulary
    weights = TfidfVectorizer(vocabulary=vocabulary).fit_transform(texts[:_TOPIC_TEXTS])
    # One topic settles in a few steps. Where it fits exactly, rounding makes the unused error negative.
    with np.errstate(invalid="ignore"):
        topic = NMF(1, solver="mu", tol=0, max_iter=20, random_state=0).fit(weights).components_[0]
    return [vocabulary[index] for index in np.argsort(-topic, kind="stable")[:SHOWN_WORDS]]


def _giveaways(label: str, tally: _Tally, whole: _Tally) -> list[Giveaway]:
    others = len(whole.texts) - len(tally.texts)
    if others < GIVEAWAY_TEXTS:
        return []
    common = [
        Giveaway(label, word, count / len(tally.texts), (whole.texts_with[word] - count) / others)
        for word, count in tally.texts_with.items()
        if count >= max(GIVEAWAY_TEXTS, GIVEAWAY_SHARE * len(tally.texts))
    ]
    found = [each for each in common if each.share >= GIVEAWAY_RATIO * each.share_elsewhere]
    return sorted(found, key=lambda each: (-each.share, each.word))[:SHOWN_WORDS]
