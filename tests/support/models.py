"""Made-up corpora, and small models trained on them with the stand-in encoders."""

import random
from dataclasses import replace

import numpy as np
import pytest

from detector.corpora import Corpus, Example
from detector.encoders import EncoderSpec
from detector.scoring.folder import load_model, save_model
from detector.training.dataset import embed
from detector.training.recipe.articles import DOMAINS, TrainingArticle
from detector.training.recipe.english import EnglishRecipe
from detector.training.recipe.multilingual import ENCODER, MultilingualRecipe
from tests.support.encoders import tiny_encoder

TOPICS = {
    "health": "doctors patients hospital vaccine clinic nurses illness medicine",
    "money": "banks markets prices wages taxes traders budget savings",
    "sport": "players coach football stadium referee league goals season",
    "space": "rockets orbit planets telescope moon launch comet astronauts",
}
TONES = {
    "credible": "reported confirmed estimated announced measured reviewed",
    "misleading": "shocking hoax secret exposed lying outrageous",
    "satire": "jokingly absurd giggling whimsical bumbling zany",
}
# For each language: a sentence that tells it, and the words of each tone.
FOREIGN = {
    "de": (
        "Die Regierung hat den Bericht über die Städte {} und {} und {}.",
        "geprüft erklärt gemeldet",
        "gelogen vertuscht zensiert",
    ),
    "es": (
        "El gobierno de la ciudad ha {} y {} y {} el informe.",
        "revisado anunciado medido",
        "ocultado falseado trucado",
    ),
    "it": (
        "Il governo della città ha {} e {} e {} la relazione.",
        "rivisto annunciato misurato",
        "nascosto truccato censurato",
    ),
}


def foreign_article(language, tone, seed=0):
    sentence, *tones = FOREIGN[language]
    chance, words = random.Random(f"{language} {tone} {seed}"), tones[tone != "credible"].split()
    return " ".join(sentence.format(*chance.choices(words, k=3)) for _ in range(6))


def article(topic, tone, seed=0, sentences=6):
    """English enough for a language detector, and different for each seed."""
    choose = random.Random(f"{topic} {tone} {seed}").choice
    nouns, words = TOPICS[topic].split(), TONES[tone].split()
    return " ".join(
        f"The {choose(nouns)} were {choose(words)} and {choose(words)} with the {choose(nouns)}."
        for _ in range(sentences)
    )


def corpus(topic, tones=("credible", "misleading"), size=40):
    examples = [Example(article(topic, tone, seed), tone) for tone in tones for seed in range(size)]
    return Corpus(topic, examples)


def tiny_cascade(folder):
    """Follow the shipped model's recipe with stand-in encoders, and return the model's folder."""
    specs = {
        role: EncoderSpec(str(tiny_encoder(folder / kind, kind)), layers=(2,))
        for role, kind in {"committee": "distilbert", "roberta": "roberta", "bart": "bart"}.items()
    }
    specs["roberta"] = replace(specs["roberta"], pooling="mean+neurons")
    rows = _english_rows(16)
    recipe = EnglishRecipe(rows, _embedded(rows, specs, folder), units=4, teaching_steps=100)
    save_model(recipe.model(np.arange(len(rows))), folder / "model")
    return folder / "model"


def tiny_multilingual(folder, cascade_folder):
    """Give a model a companion for German and Spanish, and return the folder of the two."""
    model = load_model(cascade_folder)
    rows = _english_rows(4) + [
        TrainingArticle(foreign_article(code, tone, n), tone, f"{code}{n}", code, n % 4, False, language=code)
        for code in ("de", "es")
        for tone, count in {"credible": 52, "misleading": 16}.items()
        for n in range(count)
    ]
    recipe = MultilingualRecipe(rows, _embedded(rows, {ENCODER: model.encoders["roberta"]}, folder))
    save_model(replace(model, companions=(recipe.model(np.arange(len(rows))),)), folder / "model")
    return folder / "model"


def _english_rows(of_each_kind):
    kinds = {"credible": "credible", "misleading": "fabrication", "satire": "satire"}
    return [
        TrainingArticle(article(topic, tone, n), kind, f"{topic}{n}", corpora[0], n % 4, in_benchmark=True)
        for topic, corpora in zip(TOPICS, DOMAINS.values(), strict=True)
        for tone, kind in kinds.items()
        for n in range(of_each_kind * (2 if tone == "credible" else 1))
    ]


def _embedded(rows, specs, folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("platformdirs.user_cache_path", lambda name: folder / "cache")
        return embed([row.text for row in rows], specs, words=True, device="cpu")
