"""Fit the shipped files of matching again, in place."""

import argparse
import json
from pathlib import Path

from safetensors.numpy import save

from detector.claims import Matcher, shipped
from detector.claims.heads import Heads, Regression
from detector.claims.meaning import PairModels
from detector.claims.reading import statement
from detector.claims.recipe import data, fitting, stances, statistics

# The shares of credible articles that may match. A claim loses some of its score in translation, so more is
# allowed there; what that lets in is not sure enough to be called a repeat.
_MATCHED, _MATCHED_ABROAD = 0.01, 0.03
# Most articles of FNC-1 only discuss their story, and one in this many of them is enough.
_DISCUSSING = 5


def fit_heads(models: PairModels, factchecks: Path, corpora: Path) -> Heads:
    index = data.index_of(list(map(data.claim_of, data.read_factchecks(factchecks))), Matcher(models))
    silver = data.read_tier(factchecks, "silver")
    linked = fitting.candidates(models, [each.text for each in silver], index, same_language=True)
    home = fitting.candidates(models, data.read_credible(corpora), index, same_language=True)
    abroad = fitting.candidates(models, data.read_credible_abroad(corpora), index, same_language=False)
    labels = fitting.label(silver, linked)
    screen_words = fitting.fit_screen(labels, fitting.SAME_LANGUAGE, home)
    screen_meaning = fitting.fit_screen(labels, fitting.ANY_LANGUAGE, abroad)
    fitting.examine(models, screen_words, linked)
    words = fitting.fit_head(
        labels, fitting.SAME_LANGUAGE, fitting.examine(models, screen_words, home), _MATCHED
    )
    near_abroad = fitting.examine(models, screen_meaning, abroad)
    meaning = fitting.fit_head(labels, fitting.ANY_LANGUAGE, near_abroad, _MATCHED_ABROAD, fitting.TRANSLATED)
    return Heads(screen_words, screen_meaning, words, meaning, *fit_stance(models, factchecks))


def fit_stance(models: PairModels, factchecks: Path) -> tuple[Regression, Regression, list[float]]:
    articles = data.read_stances(factchecks, "train")
    discussing = [each for each in articles if each.side == "discuss"][::_DISCUSSING]
    chosen = [each for each in articles if each.side != "discuss"] + discussing
    labels = stances.labelled_pairs(models, [each.keeping(each.side, "disagree") for each in chosen])
    probe = stances.fit_probe(list(dict.fromkeys(pair.text for pair in labels)))
    return *stances.fit_stances(labels, probe), probe


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("factchecks", type=Path)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--device", default="auto")
    parser.add_argument("--cache", type=Path, help="a folder for embeddings, in place of the user's cache")
    parser.add_argument(
        "--statistics", action="store_true", help="also measure the claims, which changes vectors"
    )
    arguments = parser.parse_args()
    models = data.CachedModels(arguments.device, arguments.cache)
    if arguments.statistics:
        statements = [statement(data.claim_of(row)) for row in data.read_factchecks(arguments.factchecks)]
        terms = json.dumps(statistics.common_terms(statements), ensure_ascii=False)
        shipped.COMMON_TERMS.write_text(f"{terms}\n", "utf-8")
        shipped.WHITENING.write_bytes(save(statistics.whitening(models.encode(statements))))
    fit_heads(models, arguments.factchecks, arguments.corpora).save(shipped.HEADS)


if __name__ == "__main__":
    main()
