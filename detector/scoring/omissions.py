"""A text's features with each passage left out in turn."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_matrix

from detector.members.terms import count_terms


def omissions(passages: int) -> np.ndarray:
    """Return a mask of passages that has all in its first row, and all but one in each further row."""
    return 1 - np.eye(passages + 1, passages, k=-1, dtype=np.float32)


def terms_with_omissions(passages: Sequence[str]) -> csr_matrix:
    """Return the term counts of the whole text, then of the text without each passage."""
    counts = count_terms(passages)
    # Summing over this text's own terms alone is many times faster than a sparse product over all.
    terms, columns = np.unique(counts.indices, return_inverse=True)
    own = csr_matrix((counts.data, columns, counts.indptr), shape=(len(passages), len(terms)))
    sums = csr_matrix(omissions(len(passages)) @ own.toarray())
    return csr_matrix((sums.data, terms[sums.indices], sums.indptr), shape=(sums.shape[0], counts.shape[1]))


def means_with_omissions(sums: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Return an encoder's mean over all tokens, then over those outside each passage."""
    kept = omissions(len(counts))[:-1]  # The last part, the special tokens, is never left out.
    return kept @ sums / np.maximum(kept @ counts, 1)[:, None]
