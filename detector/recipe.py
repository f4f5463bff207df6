"""Rebuild the shipped model from a folder of corpora."""

import argparse
import sys
from pathlib import Path

import numpy as np

from detector.errors import DetectorError
from detector.scoring.folder import SHIPPED, prepare_folder, save_model
from detector.training.recipe.english import Recipe


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m detector.recipe", description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder of NAME.jsonl.gz files")
    parser.add_argument("--out", type=Path, default=SHIPPED, help="default: inside the package")
    arguments = parser.parse_args()
    try:
        prepare_folder(arguments.out)
        recipe = Recipe.read(arguments.corpora)
        save_model(recipe.model(np.arange(len(recipe.rows))), arguments.out)
    except DetectorError as error:
        sys.exit(str(error))


main()
