"""What a text and a claim have in common. Nothing here depends on any other claim."""

import math
from collections.abc import Container

import numpy as np

from detector.claims import words
from detector.claims.heads import Evidence
from detector.claims.reading import ReadClaim, ReadText

# A shorter text is less likely to have a claim's words by chance, but few that were fitted on are this short.
_FEWEST_TERMS = 40


def of_words(text: ReadText, claim: ReadClaim) -> Evidence:
    """Return the measures of a claim's terms in a text, which suit a text in the claim's language."""
    near = float(shares(text, claim.weights, reach=2).max())
    title = claim.title_weights or claim.weights
    rest = {term: weight for term, weight in claim.weights.items() if term not in claim.names}
    return {
        "weight_in_three_sentences": math.log1p(near * sum(claim.weights.values())),
        "share_besides_names": _share(rest, text.places, spare=1),
        "title_share": _share(title, text.places),
        "headline_share": _share(text.headline_weights, claim.weights | title, spare=1),
    }


def of_names(text: ReadText, claim: ReadClaim) -> Evidence:
    """Return the weight of the claim's names and numbers that a text has or lacks, and the size of both.

    A name is not missed if the text's language would spell it otherwise, as its rarity there shows.
    """
    found = missing = 0.0
    for name in claim.names:
        here, there = (words.rarity_in_language(name, each.language) for each in (text, claim))
        if name in text.places:
            found += min(claim.weights[name], here)
        elif text.language == claim.language or here < min(there + 0.8, words.RAREST):
            missing += claim.weights[name]
    return {
        "names_found": math.log1p(found),
        "names_missing": math.log1p(missing),
        "claim_weight": math.log1p(sum(claim.weights.values())),
        "text_terms": math.log(max(len(text.places), _FEWEST_TERMS)),
    }


def of_lead(text: ReadText, vector: np.ndarray) -> Evidence:
    """Return the cosines of a claim with a text's lead, which hold across languages."""
    cosines = [float(text.vectors[place] @ vector) for place in text.lead] or [0.0]
    return {"lead_best": max(cosines), "lead_whole": float(text.vector @ vector)}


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
