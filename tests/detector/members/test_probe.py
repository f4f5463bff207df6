import numpy as np

from detector.members.probe import Probe


def test_it_learns_what_no_straight_line_divides():
    points = np.random.default_rng(0).normal(size=(600, 2)).astype(np.float32)
    misleading, embeddings = points.prod(axis=1) > 0, points * [100, 0.1] + 7
    probe = Probe.fit(embeddings[:400], misleading[:400], np.ones(400))
    assert np.mean((probe.margins(embeddings[400:]) > 0) == misleading[400:]) > 0.9
