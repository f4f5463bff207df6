"""Labelled text: the public corpora in their own formats, and any table with a text and a label column.
Reading removes duplicates and samples what is too large; `description` finds what gives labels away.
"""

from detector.corpora.corpus import Corpus, Example
from detector.corpora.labels import CREDIBLE, MISLEADING
from detector.corpora.reading import read_corpora, read_corpus

__all__ = ["CREDIBLE", "MISLEADING", "Corpus", "Example", "read_corpora", "read_corpus"]
