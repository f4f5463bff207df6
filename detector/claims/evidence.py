"""What a text and a claim have in common. Nothing here depends on any other claim."""

import math
from collections.abc import Container

import numpy as np

from detector.claims import words
from detector.claims.heads import Evidence
from detector.claims.reading import ReadClaim, ReadText


def of_words(text: ReadText, claim: ReadClaim) -> Evidence:
    """Return the measures of a claim's terms in a text, which suit a text in the claim's language."""
    total = sum(claim.weights.values())
    near = float(shares(text, claim.weights, reach=2).max())
    title = claim.title_weights or claim.weights
    names = {term: weight for term, weight in claim.weights.items() if term in claim.names}
    rest = {term: weight for term, weight in claim.weights.items() if term not in names}
    return {
        "share_in_three_sentences": near,
        "weight_in_three_sentences": math.log1p(near * total),
        "share_in_lead": _share(claim.weights, text.lead_terms),
        "share_besides_names": _share(rest, text.places, spare=1),
        "title_share": _share(title, text.places),
        "title_share_in_lead": _share(title, text.lead_terms),
        "headline_share": _share(text.headline, claim.weights | title, spare=1),
        "names": math.log1p(sum(names.values())),
        "names_missing": math.log1p(sum(names[term] for term in names if term not in text.places)),
        "speaker_missing": float(_speaker_is_missing(text, claim)),
        "claim_weight": math.log1p(total),
        "text_terms": math.log1p(len(text.places)),
    }


def of_lead(text: ReadText, vector: np.ndarray) -> Evidence:
    """Return the cosines of a claim with a text's lead, which hold across languages."""
    cosines = [float(text.vectors[place] @ vector) for place in text.lead] or [0.0]
    return {"lead_best": max(cosines), "lead_first": cosines[0], "lead_whole": float(text.vector @ vector)}


def shares(text: ReadText, weights: dict[str, float], reach: int = 0) -> np.ndarray:
    """Return the share of the terms' weight that each sentence holds, together with the next `reach`."""
    held = np.zeros(len(text.sentences))
    for term, weight in weights.items():
        if weight and (places := text.places.get(term)):
            held[[max(place - back, 0) for place in places for back in range(reach + 1)]] += weight
    return held / (sum(weights.values()) or 1)


def _share(weights: dict[str, float], present: Container[str], spare: float = 1e-6) -> float:
    """`spare` keeps one or two light terms from counting as a full agreement."""
    return sum(weights[term] for term in weights if term in present) / (sum(weights.values()) + spare)


def _speaker_is_missing(text: ReadText, claim: ReadClaim) -> bool:
    """A person is named in capitals, unlike "Facebook posts", and a text that quotes one has the surname."""
    name = words.terms(claim.claim.claimant)
    return len(name) > 1 and claim.claim.claimant.istitle() and name[-1] not in text.places
