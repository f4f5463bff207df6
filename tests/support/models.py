"""Made-up corpora, and small models trained on them with the stand-in encoders."""

import random
from dataclasses import replace

import numpy as np
import pytest

from detector.corpora import Corpus, Example
from detector.encoders import EncoderSpec
from detector.scoring.folder import save_model
from detector.training.dataset import embed
from detector.training.recipe.articles import DOMAINS, TrainingArticle
from detector.training.recipe.english import EnglishRecipe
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
    rows = [
        TrainingArticle(
            article(topic, tone, seed), tone, f"{topic}{seed}", corpora[0], seed % 4, in_benchmark=True
        )
        for topic, corpora in zip(TOPICS, DOMAINS.values(), strict=True)
        for tone in TONES
        for seed in range(32 if tone == "credible" else 16)
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("platformdirs.user_cache_path", lambda name: folder / "cache")
        data = embed([row.text for row in rows], specs, words=True, device="cpu")
    recipe = EnglishRecipe(rows, data, units=8, teaching_steps=300)
    save_model(recipe.model(np.arange(len(rows))), folder / "model")
    return folder / "model"
