"""What `detector.claims.recipe` fits: the heads, the terms that are common in claims, and the whitening."""

from pathlib import Path

HEADS = Path(__file__).with_name("heads.json")
COMMON_TERMS = Path(__file__).with_name("common_terms.json")
WHITENING = Path(__file__).with_name("whitening.safetensors")
