"""Matching beside sentence-transformers, with a pool of 300,000, and a search among 500,000 vectors.

    python -m benchmarks.matching_speed FACTCHECKS CORPORA [--articles 128]

Needs the `benchmarks` extra. Everything gets one thread and is timed in CPU-seconds, taking turns on batches
of recent credible articles. Only the pool's vectors come from the cache.
"""

import argparse
import os
import random
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from sentence_transformers import CrossEncoder, SentenceTransformer

from benchmarks.processes import megabytes
from detector.claims import ClaimIndex, Matcher, VectorIndex
from detector.claims.models import CROSS_ENCODER, INFERENCE_MODEL, SENTENCE_ENCODER, MatchingModels
from detector.claims.recipe import data
from detector.claims.vectors import pack, unpack
from detector.encoders.checkpoints import locate
from detector.text.sentences import sentence_spans
from detector.training.recipe.articles import records

LARGE_POOL, ARCHIVE, BATCH = 300_000, 500_000, 32


class PeerModels(MatchingModels):
    """Our matching on the same networks, as sentence-transformers runs them."""

    def __init__(self):
        self.encoder = SentenceTransformer(str(locate(SENTENCE_ENCODER)), device="cpu")
        self.reader = CrossEncoder(
            str(locate(CROSS_ENCODER)), device="cpu", activation_fn=torch.nn.Identity()
        )
        self.inferrer = CrossEncoder(str(locate(INFERENCE_MODEL)), device="cpu").float()

    def encode(self, sentences):
        return self.encoder.encode(list(sentences), normalize_embeddings=True).reshape(-1, 384)

    def relevance(self, pairs):
        return self.reader.predict(list(pairs))

    def inference(self, pairs):
        return self.inferrer.predict(list(pairs), apply_softmax=True).reshape(-1, 3)[:, ::2]


def plain_search(encoder, pool, texts):
    """Return each text's claim by the usual way: the best cosine of its title and first ten sentences."""
    spans = [sentence_spans(text.body, "en")[:10] for text in texts]
    parts = [
        [text.body[a:b] for a, b in own] + [text.title] * bool(text.title)
        for text, own in zip(texts, spans, strict=True)
    ]
    vectors = encoder.encode([part for own in parts for part in own], normalize_embeddings=True)
    return [
        (own @ pool.T).max(0).argmax() for own in np.split(vectors, np.cumsum(list(map(len, parts)))[:-1])
    ]


def blends(vectors, count, pick):
    """Return pairs of rows, and the stored vector of each pair's sum. Blends cluster as real vectors do."""
    rows = pick.integers(len(vectors), size=(count, 2))
    return rows, list(map(pack, vectors[rows].sum(axis=1)))


def grow(index, claims, vectors):
    """Fill the index with claims that are half of one real claim and half of another."""
    pick = np.random.default_rng(0)
    while missing := min(LARGE_POOL - len(index), 5_000):
        rows, blended = blends(vectors, missing, pick)
        made = []
        for number, (one, other) in enumerate(([claims[row] for row in pair] for pair in rows), len(index)):
            text = (
                one.text[: len(one.text) // 2].rpartition(" ")[0],
                other.text[len(other.text) // 2 :].partition(" ")[2],
            )
            made.append(replace(one, id=number, text=" ".join(text), title=f"{other.title} "))
        index.add(made, blended)


def race(runs, texts):
    """Return the articles that each run matches in a CPU-second."""
    spent = Counter()
    for start in range(0, len(texts), BATCH):
        for name, run in runs.items():
            if not start:
                run(texts[-4:])
            began = time.process_time()
            run(texts[start : start + BATCH])
            spent[name] += time.process_time() - began
    return {name: len(texts) / seconds for name, seconds in spent.items()}


def archive(vectors):
    pick = np.random.default_rng(1)
    stored = [each for _ in range(ARCHIVE // 10_000) for each in blends(vectors, 10_000, pick)[1]]
    index = VectorIndex(lambda ids: {number: stored[number] for number in ids})
    index.add(range(ARCHIVE), stored)
    queries = list(map(pack, vectors[pick.integers(len(vectors), size=50)]))
    began = time.process_time()
    near = [{each.id for each in index.nearest(query)} for query in queries]
    each = (time.process_time() - began) / len(queries)
    exact = np.hstack([unpack(queries) @ unpack(stored[n : n + 10_000]).T for n in range(0, ARCHIVE, 10_000)])
    recall = np.mean(
        [len(ids & set(np.argpartition(-row, 10)[:10])) / 10 for ids, row in zip(near, exact, strict=True)]
    )
    print(
        f"a search among {ARCHIVE:,} vectors: {each * 1000:.0f} ms, with {recall:.3f} of the exact first ten"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("factchecks", type=Path)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--articles", type=int, default=128)
    parser.add_argument("--cache", type=Path, help="a folder for embeddings, in place of the user's cache")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    claims = list(map(data.claim_of, data.read_factchecks(arguments.factchecks)))
    stored = Matcher(data.CachedModels("cpu", arguments.cache)).encode_claims(claims)
    vectors, small, large = unpack(stored), ClaimIndex(), ClaimIndex()
    small.add(claims, stored)
    before, began = megabytes(os.getpid()), time.process_time()
    large.add(claims, stored)
    grow(large, claims, vectors)
    print(f"{len(large):,} claims: {megabytes(os.getpid()) - before} MB, {time.process_time() - began:.0f} s")
    recent = [data.text_of(row) for row in records(arguments.corpora, "openweb") if row["recent"]]
    ours, peer = Matcher.load("cpu"), Matcher(PeerModels())
    for matcher in ours, peer:
        matcher.models.relevance([("a claim", "a passage")])
        matcher.models.inference([("a passage", "a claim")])
    runs = {
        f"newswinnow, {len(small):,} fact-checks": lambda texts: ours.match(texts, small),
        f"newswinnow, {len(large):,} fact-checks": lambda texts: ours.match(texts, large),
        "the same steps on sentence-transformers": lambda texts: peer.match(texts, small),
        "sentence-transformers on ten sentences": lambda texts: plain_search(
            peer.models.encoder, vectors, texts
        ),
    }
    for name, rate in race(runs, random.Random(0).sample(recent, arguments.articles)).items():
        print(f"{name}: {rate:.1f} articles a CPU-second")
    archive(vectors)


if __name__ == "__main__":
    main()
