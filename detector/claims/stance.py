"""Tell whether a text repeats a claim, disputes it or only reports it."""

import math

import numpy as np

from detector.claims import words
from detector.claims.cues import DOUBTS, HEARSAY, NEGATION, QUESTION, VERDICT, count_cues, negated_words
from detector.claims.cues import LANGUAGES as WITH_CUES
from detector.claims.heads import Evidence, Heads
from detector.claims.meaning import UNDERSTOOD
from detector.claims.pairs import Pair
from detector.claims.values import Stance

# Doubt that passes its bar by less than this, in log odds, is too faint to call a dispute.
_FAINT = 0.4
# A sentence states a claim if it has this likeness to it.
_STATING = 0.5
# FNC-1 has too few plain contradictions to fit their weight, so one that is this full decides by itself.
_FLAT_CONTRADICTION = 0.65


def stance_of(pair: Pair, heads: Heads) -> Stance:
    """Return a text's stance on a claim. A listed appearance repeats it, unless it disputes it."""
    evidence = stance_evidence(pair, heads.verdict_probe)
    doubt = heads.disputes(evidence)
    if doubt > _FAINT or evidence["contradiction"] > _FLAT_CONTRADICTION:
        return Stance.DISPUTES
    unclear = doubt > 0 or heads.reports(evidence) > 0 or evidence["only_asks"] or _quotes_claimant(pair)
    return Stance.UNCLEAR if unclear and not pair.listed else Stance.REPEATS


def stance_evidence(pair: Pair, probe: list[float]) -> Evidence:
    """Return the measures of a text's cues, beyond those of the claim's own wording, and of inference."""
    text, passage = pair.text, pair.passage
    own, cues = _cues_of(pair, probe)
    beyond = np.maximum(cues - own, 0)
    doubts, hearsay = beyond[:, DOUBTS].sum(1), beyond[:, HEARSAY]
    likeness = pair.likeness()
    stating = [place for place in range(len(cues)) if likeness[place] > _STATING]
    # A text that calls a story false agrees with a claim that denies it, unless it cites that very claim.
    cited = any(
        (hearsay[place] or doubts[place : place + 2].any()) and not _contradicts(pair, place, own)
        for place in stating
    )
    sides_with_claim = own[[*DOUBTS, NEGATION]].any() and not cited
    return {
        "doubt": 0.0 if sides_with_claim else _density(doubts),
        "claim_alone_denies": float(
            own[DOUBTS].any() and text.language in WITH_CUES and not cues[:, DOUBTS].any()
        ),
        "contradiction": float(likeness[passage] ** 2 * _contradicts(pair, passage, own)),
        "inferred_contradiction": max(pair.contradicted - pair.entailed, 0),
        "hearsay": _density(hearsay),
        "hearsay_in_passage": math.log1p(hearsay[sorted({*text.lead[:1], passage})].sum()),
        "only_asks": float(beyond[stating or [passage], QUESTION].all()),
    }


def _quotes_claimant(pair: Pair) -> bool:
    """Return whether a text names the person who made the claim, and does not make the claim its headline."""
    text, claimant = pair.text, pair.claim.claim.claimant
    # A person has several names in capitals, unlike "Facebook posts" and "Bloggers".
    name = words.terms(claimant) if all(part[0].isupper() for part in claimant.split()) else []
    named = len(name) > 1 and name[-1] in text.places
    return named and not (pair.likeness()[text.lead[:1]] > _STATING).any()


def _cues_of(pair: Pair, probe: list[float]) -> tuple[np.ndarray, np.ndarray]:
    """Return the claim's row of `count_cues`, and a row for each sentence of the text."""
    text, claim = pair.text, pair.claim
    own, cues = np.array(count_cues(claim.text, claim.language)), text.cues.copy()
    own[VERDICT] += _sounds_like_verdict(pair.vector, claim.language, probe)
    for place in {*pair.to_read(), pair.passage} & text.vectors.keys():
        cues[place, VERDICT] += _sounds_like_verdict(text.vectors[place], text.language, probe)
    return own, cues


def _contradicts(pair: Pair, place: int, own: np.ndarray) -> bool:
    """Return whether just one of the claim and this sentence is negated."""
    text, claim = pair.text, pair.claim
    alike = bool(text.cues[place, NEGATION]) == bool(own[NEGATION])
    if alike or not {text.language, claim.language} <= WITH_CUES:
        return False
    if own[NEGATION] or not pair.same_language:
        return True
    # "... and the media won't tell you" negates nothing of the claim.
    return any(map(claim.weights.get, words.terms(negated_words(text.sentences[place], text.language))))


def _density(counts: np.ndarray) -> float:
    """Cues in ten sentences, with five more sentences assumed so that a short text is not all or nothing."""
    return math.log1p(10 * counts.sum() / (len(counts) + 5))


def _sounds_like_verdict(vector: np.ndarray, language: str, probe: list[float]) -> bool:
    """Where a language has no list of cues, a probe on the shared meaning carries the English ones over."""
    return language in UNDERSTOOD - WITH_CUES and bool(np.append(vector, 1) @ probe > 0)
