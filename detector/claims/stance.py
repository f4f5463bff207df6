"""Tell whether a text repeats a claim, disputes it or only reports it."""

import numpy as np

from detector.claims.cues import KINDS, count_cues
from detector.claims.heads import Evidence, Heads
from detector.claims.pairs import Pair
from detector.claims.values import Stance

_NEARBY = 2


def stance_of(pair: Pair, heads: Heads) -> Stance:
    evidence = stance_evidence(pair)
    if heads.disputes(evidence) > 0:
        return Stance.DISPUTES
    return Stance.UNCLEAR if heads.reports(evidence) > 0 else Stance.REPEATS


def stance_evidence(pair: Pair) -> Evidence:
    """Return the cues in the lead, around the passage and in the whole text, beyond the claim's own."""
    own = np.array(count_cues(pair.claim.text, pair.claim.language))
    cues = np.maximum(pair.text.cues - own, 0)
    parts = {
        "lead": cues[pair.text.lead],
        "passage": cues[[pair.passage]],
        "nearby": cues[max(pair.passage - _NEARBY, 0) : pair.passage + _NEARBY + 1],
    }
    return {
        f"{kind}_in_{part}": float(np.log1p(count))
        for part, rows in parts.items()
        for kind, count in zip([*KINDS, "question"], rows.sum(0), strict=True)
    }
