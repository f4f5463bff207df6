"""Rebuild the shipped model from a folder of corpora."""

import argparse
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from detector.encoders import EncoderSpec
from detector.errors import DetectorError
from detector.scoring.folder import prepare_folder, save_model
from detector.shipped import SHIPPED
from detector.training.dataset import Embedded, embed
from detector.training.recipe import english
from detector.training.recipe.articles import TrainingArticle, read_articles


def embedded(articles: Sequence[TrainingArticle], encoders: Mapping[str, EncoderSpec]) -> Embedded:
    """Return the articles' features, and show on standard error how far the encoding is."""

    def report(encoder: str, done: int, total: int) -> None:
        print(f"{encoder}: {done:,} of {total:,}", end="\r" if done < total else "\n", file=sys.stderr)

    return embed([article.text for article in articles], encoders, words=True, progress=report)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m detector.recipe", description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder of NAME.jsonl.gz files")
    parser.add_argument("--factchecks", type=Path, help="a folder of fact-checks and the articles they rate")
    parser.add_argument("--out", type=Path, default=SHIPPED, help="default: inside the package")
    arguments = parser.parse_args()
    try:
        prepare_folder(arguments.out)
        rows = read_articles(arguments.corpora, arguments.factchecks)
        model = english.EnglishRecipe(rows, embedded(rows, english.ENCODERS)).model(np.arange(len(rows)))
        save_model(replace(model, companions=()), arguments.out)
    except DetectorError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
