"""Rebuild the shipped models from a folder of corpora."""

import argparse
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from detector.encoders import EncoderSpec
from detector.errors import DetectorError
from detector.members.protocol import BART, COMMITTEE, ROBERTA
from detector.scoring.folder import load_model, prepare_folder, save_model
from detector.scoring.model import Model
from detector.shipped import LARGE, SHIPPED
from detector.training.dataset import Embedded, embed
from detector.training.recipe import english, multilingual
from detector.training.recipe.articles import TrainingArticle, read_articles
from detector.training.recipe.common import Recipe
from detector.training.recipe.foreign_articles import read_foreign_articles

NAMES = "default", "multilingual", "large"
_HELD_OUT_IN_LARGE = 3_000  # rows, which keeps the three models under 50 MB together


def recipe_for(name: str, corpora: Path, factchecks: Path | None = None) -> Recipe:
    """Return the recipe of a shipped model, with its articles encoded."""
    rows = read_articles(corpora, factchecks)
    if name == "multilingual":
        rows = read_foreign_articles(corpora, rows)
        return multilingual.MultilingualRecipe(rows, _embedded(rows, multilingual.ENCODERS))
    if name == "default":
        return english.EnglishRecipe(rows, _embedded(rows, english.ENCODERS))
    every = _embedded(rows, {role: english.ENCODERS[role] for role in (COMMITTEE, BART)})
    slow = _embedded([row for row in rows if row.in_benchmark], {ROBERTA: english.ROBERTA_LARGE}, words=False)
    data = Embedded(slow.features | every.features, slow.encoders | every.encoders, every.scope)
    return english.EnglishRecipe(rows, data, name, early_exit=False)


def _embedded(
    articles: Sequence[TrainingArticle], encoders: Mapping[str, EncoderSpec], words: bool = True
) -> Embedded:
    """Return the articles' features, and show on standard error how far the encoding is."""

    def report(encoder: str, done: int, total: int) -> None:
        print(f"{encoder}: {done:,} of {total:,}", end="\r" if done < total else "\n", file=sys.stderr)

    return embed([article.text for article in articles], encoders, words=words, progress=report)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m detector.recipe", description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder of NAME.jsonl.gz files")
    parser.add_argument("--factchecks", type=Path, help="a folder of fact-checks and the articles they rate")
    parser.add_argument("--out", type=Path, default=SHIPPED, help="default: inside the package")
    parser.add_argument("--large", action="store_true", help="add the model large to those in --out")
    parser.add_argument("--without-fold", type=int, metavar="N", help="for a test on that fold's publishers")
    arguments = parser.parse_args()

    def build(name: str) -> Model:
        recipe = recipe_for(name, arguments.corpora, arguments.factchecks)
        return recipe.model(np.flatnonzero(recipe.folds != arguments.without_fold))

    try:
        prepare_folder(arguments.out)
        if arguments.large:
            companions = load_model(arguments.out).companions
            large = build("large")
            large = replace(large, held_out=large.held_out.compact(_HELD_OUT_IN_LARGE), companions=companions)
            save_model(large, arguments.out / LARGE.name, companions_beside=True)
        else:
            save_model(replace(build("default"), companions=(build("multilingual"),)), arguments.out)
    except DetectorError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
