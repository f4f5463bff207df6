"""A sample of each class from a stream of any length, in bounded memory."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from detector.corpora.corpus import Corpus, Example, fingerprint


class Sample:
    """Keeps, of each class, the texts with the lowest seeded fingerprints.

    That is a uniform sample of the distinct texts, whatever their order, and a larger one contains a smaller.
    """

    def __init__(self, per_class: int, seed: int) -> None:
        self.per_class = per_class
        self.seed = seed
        self.sampled_classes: set[str] = set()
        self._kept: defaultdict[str, dict[int, Example]] = defaultdict(dict)
        self._highest_first: defaultdict[str, list[int]] = defaultdict(list)

    def add(self, example: Example) -> None:
        key = fingerprint(example.text, self.seed)
        kept, heap = self._kept[example.label], self._highest_first[example.label]
        if key in kept:
            return
        kept[key] = example
        heapq.heappush(heap, -key)
        if len(kept) > self.per_class:
            del kept[-heapq.heappop(heap)]
            self.sampled_classes.add(example.label)

    def examples(self) -> dict[int, Example]:
        """Return the sample by fingerprint, without the texts that it holds under two labels."""
        labels = Counter(key for kept in self._kept.values() for key in kept)
        merged = {key: example for kept in self._kept.values() for key, example in kept.items()}
        return {key: merged[key] for key in sorted(merged) if labels[key] == 1}


def sample_together(corpora: Sequence[Corpus], per_class: int, seed: int) -> list[Corpus]:
    """Cut corpora down to `per_class` texts of each class among them all, dropping any that end up empty."""
    sample = Sample(per_class, seed)
    for corpus in corpora:
        for example in corpus.examples:
            sample.add(example)
    kept = set(sample.examples().values())
    cut = [replace(corpus, examples=[each for each in corpus.examples if each in kept]) for corpus in corpora]
    return [corpus for corpus in cut if corpus.examples]
