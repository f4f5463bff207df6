"""How well texts are matched with fact-checks, on data that nothing was fitted or chosen on.

    python -m benchmarks.matching_quality FACTCHECKS CORPORA [--device cuda]

docs/matching.md describes the folders. The networks' results are cached, so a second run takes a minute.
"""

import argparse
import random
import tomllib
from bisect import bisect
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from detector.claims import ALIKE, NEAR_CLAIM, Claim, Matcher, NewsText, Stance, VectorIndex, pairs
from detector.claims.matcher import THRESHOLD
from detector.claims.recipe import data
from detector.claims.recipe.data import CachedModels, LinkedText, index_of, text_of
from detector.claims.recipe.stances import labelled_pairs
from detector.claims.stance import stance_of
from detector.claims.vectors import similarity
from detector.training.recipe.articles import records
from newswinnow.factchecks.ratings.sorting import sort_rating

FALSE_MATCH_RATE = 0.01
CLAIMS_AN_AGREEING_ARTICLE = 2


def found(linked, results, threshold):
    """Return whether each text's fact-check is among its first three matches and above the threshold."""
    return [
        any(match.claim in text.claims and match.score > threshold for match in result.matches[:3])
        for text, result in zip(linked, results, strict=True)
    ]


def best_scores(results):
    return np.array([result.matches[0].score if result.matches else 0 for result in results])


def queued(results, debunked):
    """Return the share of texts that repeat a claim rated false or mixed, at the shipped threshold."""
    return np.mean(
        [
            any(
                m.claim in debunked and m.stance == Stance.REPEATS and m.score > THRESHOLD
                for m in each.matches
            )
            for each in results
        ]
    )


def credible(matcher, index, corpora, debunked):
    """Print how many credible articles are matched and queued, and return the threshold that 1% pass."""
    recent = matcher.match([text_of(row) for row in records(corpora, "openweb") if row["recent"]], index)
    rows = (row for row in records(corpora, "allsides_baly") if row["label"] == "center")
    for name, results in ("recent", recent), ("centre", matcher.match(list(map(text_of, rows)), index)):
        matched = np.mean(best_scores(results) > THRESHOLD)
        print(
            f"{len(results)} {name} articles: {matched:.2%} matched, {queued(results, debunked):.2%} queued"
        )
    return np.quantile(best_scores(recent), 1 - FALSE_MATCH_RATE, method="higher")


def gold(matcher, index, folder, threshold, debunked):
    linked = data.read_tier(folder, "gold")
    results = matcher.match([each.text for each in linked], index)
    for bar in threshold, THRESHOLD:
        print(f"gold, above {bar:.3f}: found {np.mean(found(linked, results, bar)):.3f}")
    false = [
        (each.claims, result) for each, result in zip(linked, results, strict=True) if each.claims & debunked
    ]
    share = np.mean([queued([result], claims) for claims, result in false])
    print(f"gold, the {len(false)} rated false or mixed: {share:.3f} queued")


def translations(matcher, index, folder, threshold):
    """Each story's claim joins the pool, and its translations take turns to stand for it."""
    stories = list(records(folder, "translations"))
    claims = [Claim(story["id"], story["claim"], language="en") for story in stories]
    vectors = matcher.encode_claims(claims)
    index.add(claims, vectors)
    abroad = [[each for each in story["articles"] if each["lang"] != "en"] for story in stories]
    rows = [articles[number % len(articles)] for number, articles in enumerate(abroad)]
    linked = [LinkedText(text_of(row), {claim.id}) for row, claim in zip(rows, claims, strict=True)]
    results = matcher.match([each.text for each in linked], index)
    index.remove(claim.id for claim in claims)
    for bar in threshold, THRESHOLD:
        print(f"translations, above {bar:.3f}: found {np.mean(found(linked, results, bar)):.3f}")
    share = np.mean([queued([result], each.claims) for each, result in zip(linked, results, strict=True)])
    print(f"translations called repeats: {share:.3f}")
    by_language = defaultdict(list)
    for row, hit in zip(rows, found(linked, results, threshold), strict=True):
        by_language[row["lang"]].append(hit)
    print("  ", {language: f"{sum(hits)}/{len(hits)}" for language, hits in sorted(by_language.items())})
    near = [similarity(claim, each.vector) > NEAR_CLAIM for claim, each in zip(vectors, results, strict=True)]
    print(f"translations whose vector is near their claim's: {np.mean(near):.3f}")
    originals = [next(each for each in story["articles"] if each["lang"] == "en") for story in stories]
    suggestions(matcher.encode_texts(list(map(text_of, originals))), [each.vector for each in results])


def suggestions(originals, translated):
    index = VectorIndex(lambda ids: {number: originals[number] for number in ids})
    index.add(range(len(originals)), originals)
    near = [[each.id for each in index.nearest(vector, least=ALIKE)] for vector in translated]
    right = sum(number in ids for number, ids in enumerate(near))
    print(
        f"originals suggested: {right / len(near):.3f}; right suggestions: {right / sum(map(len, near)):.3f}"
    )


def checkthat(matcher, folder, factchecks):
    pool = [
        data.claim_of(row) for row in factchecks if row["checker"] == "Snopes" and row.get("checkthat_id")
    ]
    rows = [row for row in records(folder, "checkthat_2a_tweets") if row["split"] == "test2022"]
    results = matcher.match(list(map(text_of, rows)), index_of(pool, matcher), at_least=5)
    precisions = []
    for row, result in zip(rows, results, strict=True):
        hits = np.array([match.claim in row["factcheck_ids"] for match in result.matches[:5]])
        precisions.append(
            np.sum(hits * hits.cumsum() / np.arange(1, len(hits) + 1)) / len(row["factcheck_ids"])
        )
    matched = np.mean(
        found([LinkedText(None, set(row["factcheck_ids"])) for row in rows], results, THRESHOLD)
    )
    print(f"CheckThat! 2022: MAP@5 {np.mean(precisions):.3f}; found {matched:.3f} at the shipped threshold")


def stance_shares(labels, heads, side):
    """Return the share of a side's articles that gets each stance. An article's pairs share one vote."""
    own = [pair for pair in labels if labels[pair] == side]
    sizes, shares = Counter(pair.text for pair in own), Counter()
    for pair in own:
        shares[stance_of(pair, heads).value] += 1 / sizes[pair.text] / len(sizes)
    return {stance: round(share, 3) for stance, share in shares.most_common()}


def fnc1(matcher, folder):
    articles = [
        each.keeping(each.side) for each in data.read_stances(folder, "test") if each.side != "discuss"
    ]
    for each in articles:
        if each.side == "agree":
            random.Random(0).shuffle(each.claims)
            del each.claims[CLAIMS_AN_AGREEING_ARTICLE:]
    labels, shipped = labelled_pairs(matcher.models, articles), matcher.heads
    report_stances("by the cues alone", labels, shipped)
    pairs.embed(matcher.models, [(pair.text, [pair.passage]) for pair in labels])
    pairs.infer(matcher.models, list(labels))
    report_stances("with inference", labels, shipped)


def report_stances(method, labels, shipped):
    def stricter(step):
        return replace(
            shipped, disputes=replace(shipped.disputes, bias=shipped.disputes.bias + step / 32 - 1)
        )

    too_strict = bisect(
        range(64), False, key=lambda n: stance_shares(labels, stricter(n), "agree")["repeats"] < 0.85
    )
    for name, heads in ("as shipped", shipped), ("at 85% of agreeing", stricter(too_strict - 1)):
        shares = {side: stance_shares(labels, heads, side) for side in ("agree", "disagree")}
        print(f"FNC-1 {method}, {name}: {shares}")


def invented(matcher):
    """Print how many invented texts of each kind are called repeats, each with only its own claim."""
    called = defaultdict(list)
    for name, case in tomllib.loads(
        Path(__file__).with_name("invented_stances.toml").read_text("utf-8")
    ).items():
        index = index_of([Claim(name, case.pop("claim"))], matcher)
        for kind, written in case.items():
            texts = [NewsText(body, title) for title, _, body in (each.rpartition(" | ") for each in written)]
            called[kind] += [queued([result], {name}) for result in matcher.match(texts, index)]
    print("invented, called repeats:", {kind: f"{sum(own):.0f}/{len(own)}" for kind, own in called.items()})


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("factchecks", type=Path)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--device", default="auto")
    parser.add_argument("--cache", type=Path, help="a folder for embeddings, in place of the user's cache")
    arguments = parser.parse_args()
    measure(CachedModels(arguments.device, arguments.cache), arguments.factchecks, arguments.corpora)


def measure(models, folder, corpora):
    matcher, factchecks = Matcher(models, threshold=0), data.read_factchecks(folder)
    debunked = {row["id"] for row in factchecks if sort_rating(row["rating"]) in ("false", "mixed")}
    index = index_of(list(map(data.claim_of, factchecks)), matcher)
    threshold = credible(matcher, index, corpora, debunked)
    gold(matcher, index, folder, threshold, debunked)
    translations(matcher, index, folder, threshold)
    checkthat(matcher, folder, factchecks)
    fnc1(matcher, folder)
    invented(matcher)


if __name__ == "__main__":
    main()
