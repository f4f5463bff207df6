"""Frozen Hugging Face encoders: finding them, running them fast, and keeping their embeddings.
An `EncoderSpec` says which embedding is meant, and an `Encoder` makes it on a device.
"""

from detector.encoders.cache import EmbeddingCache
from detector.encoders.encoder import Encoder
from detector.encoders.spec import DISTILBERT, EncoderSpec

__all__ = ["DISTILBERT", "EmbeddingCache", "Encoder", "EncoderSpec"]
