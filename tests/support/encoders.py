"""Tiny stand-ins for the real encoders: the same architectures with random weights, made offline."""

import string

import torch
import transformers
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

_SPECIAL = {"cls_token": "[CLS]", "pad_token": "[PAD]", "sep_token": "[SEP]", "unk_token": "[UNK]"}
_PIECES = [*string.ascii_lowercase, *string.digits, *string.punctuation]
_PAIRS = [first + second for first in string.ascii_lowercase for second in string.ascii_lowercase]
_VOCABULARY = [*_SPECIAL.values(), *_PIECES, *_PAIRS, *(f"##{piece}" for piece in _PIECES + _PAIRS)]
_CONFIGS = {
    "distilbert": {"dim": 32, "hidden_dim": 64, "n_layers": 2, "n_heads": 2},
    "roberta": {
        "hidden_size": 32,
        "intermediate_size": 128,
        "num_hidden_layers": 2,
        "num_attention_heads": 2,
    },
    "bart": {"d_model": 48}
    | {
        f"{side}_{name}": size
        for side in ("encoder", "decoder")
        for name, size in {"layers": 2, "attention_heads": 2, "ffn_dim": 64}.items()
    },
}


def tiny_encoder(folder, kind="distilbert", seed=0):
    """Save a `distilbert`, `roberta` or `bart` checkpoint in `folder`, and return the folder."""
    vocabulary = {piece: index for index, piece in enumerate(_VOCABULARY)}
    tokenizer = Tokenizer(models.WordPiece(vocabulary, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 0))
    transformers.BertTokenizer(tokenizer_object=tokenizer, model_max_length=512, **_SPECIAL).save_pretrained(
        folder
    )
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=len(vocabulary), pad_token_id=1, max_position_embeddings=514, **_CONFIGS[kind]
    )
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        transformers.AutoModel.from_config(config).save_pretrained(folder)
    return folder
