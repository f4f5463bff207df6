"""Fit the regressions that tell a stance, on FNC-1."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from sklearn.linear_model import LogisticRegression

from detector.claims import pairs
from detector.claims.cues import DOUBTS
from detector.claims.heads import Evidence, Regression
from detector.claims.meaning import PairModels, vectors_of
from detector.claims.pairs import Pair
from detector.claims.reading import ReadClaim, ReadText
from detector.claims.recipe.data import LabelledStances
from detector.claims.recipe.fitting import fit, passing
from detector.claims.stance import stance_evidence

_DISPUTES = ["doubt", "claim_alone_denies", "contradiction"]
_REPORTS = ["hearsay", "hearsay_in_passage"]
# The shares of agreeing articles that may be taken for doubting and for reporting ones.
_TAKEN_FOR_DOUBT, _TAKEN_FOR_REPORT = 0.105, 0.025
_PLAIN_SENTENCES_TAKEN_FOR_VERDICTS = 0.01
# Inference only follows where the cues find no doubt, so its weight is not fitted with theirs.
_INFERRED = {"inferred_contradiction": 2.0}


def labelled_pairs(models: PairModels, articles: Sequence[LabelledStances]) -> dict[Pair, str]:
    """Return each article paired with the claims that it was labelled for, and each pair's label."""
    claims = {claim: ReadClaim(claim) for each in articles for claim, _ in each.claims}
    vectors = vectors_of(models, [(read.text, read.language) for read in claims.values()])
    known = dict(zip(claims, zip(claims.values(), vectors, strict=True), strict=True))
    labels = {
        Pair(text, *known[claim]): label
        for article, text in zip(articles, pairs.read(models, [each.text for each in articles]), strict=True)
        for claim, label in article.claims
    }
    pairs.embed(models, [(pair.text, pair.to_read()) for pair in labels])
    pairs.embed(models, [(pair.text, [pair.passage]) for pair in labels if not pair.same_language])
    return labels


def fit_probe(texts: Sequence[ReadText]) -> list[float]:
    """Return the weights, and last the bias, that tell the vectors of sentences that have a cue of doubt."""
    vectors = np.array([text.vectors[place] for text in texts for place in text.lead])
    doubting = np.concatenate([text.cues[text.lead][:, DOUBTS].any(1) for text in texts])
    [weights] = LogisticRegression(C=3, class_weight="balanced").fit(vectors, doubting).coef_
    bar = np.quantile(vectors[~doubting] @ weights, 1 - _PLAIN_SENTENCES_TAKEN_FOR_VERDICTS)
    return np.append(weights, -bar).round(2).tolist()


def fit_stances(labels: dict[Pair, str], probe: list[float]) -> tuple[Regression, Regression]:
    """Return the regressions for disputing and for reporting. An article's pairs share one vote."""
    sizes = Counter((pair.text, label) for pair, label in labels.items())
    evidence: dict[Pair, Evidence] = {pair: stance_evidence(pair, probe) for pair in labels}
    agreeing = [pair for pair in labels if labels[pair] == "agree"]

    def against(label: str, names: list[str], share: float) -> Regression:
        own = agreeing + [pair for pair in labels if labels[pair] == label]
        votes = [1 / sizes[pair.text, labels[pair]] for pair in own]
        head = fit([evidence[pair] for pair in own], [labels[pair] == label for pair in own], names, votes)
        return passing(head, [head(evidence[pair]) for pair in agreeing], share, votes[: len(agreeing)])

    disputes = against("disagree", _DISPUTES, _TAKEN_FOR_DOUBT)
    reports = against("discuss", _REPORTS, _TAKEN_FOR_REPORT)
    return replace(disputes, weights=disputes.weights | _INFERRED), reports
