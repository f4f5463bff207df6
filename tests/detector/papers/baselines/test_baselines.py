import numpy as np
import pytest
import transformers
from torch import nn

from detector.encoders import EncoderSpec
from detector.errors import DetectorError
from detector.papers.baselines.fakebert import FakeBert
from detector.papers.baselines.finetuned import FineTuned
from detector.papers.baselines.pretrained import Pretrained
from detector.papers.baselines.tfidf import TfIdf
from detector.papers.baselines.voting import hard_vote, soft_vote
from tests.support.encoders import tiny_encoder

BERT_LIKE = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
TABLE_5_ARCHITECTURES = {
    **dict.fromkeys(["bert", "roberta", "albert", "deberta", "electra", "xlm-roberta"], BERT_LIKE),
    "distilbert": {"dim": 16, "hidden_dim": 16, "n_layers": 1, "n_heads": 2},
    "xlnet": {"d_model": 16, "d_inner": 16, "n_layer": 1, "n_head": 2, "d_head": 8},
    "xlm": {"emb_dim": 16, "n_layers": 1, "n_heads": 2, "pad_index": 1},
    "bart": {"d_model": 16, "encoder_layers": 1, "decoder_layers": 1},
}


def test_votes():
    heads = np.array([[0.6, 0.6, 0.0], [0.4, 0.4, 1.0]])
    assert hard_vote(heads) == pytest.approx([2 / 3, 1 / 3])
    assert soft_vote(heads) == pytest.approx([0.4, 0.6])


def test_tfidf_reads_word_order_and_learns_nothing_from_the_test_rows():
    texts, labels = ["dog bites man", "man bites dog"] * 4, np.array([0, 1] * 5)
    train, test = np.arange(6), np.array([6, 7])
    alone = TfIdf(texts).fit_predict(labels, train, test)
    assert alone.argmax(axis=1).tolist() == [0, 1]
    assert np.array_equal(TfIdf([*texts, "dog dog", "dog"]).fit_predict(labels, train, test), alone)


@pytest.mark.parametrize("kind", TABLE_5_ARCHITECTURES)
def test_each_architecture_of_table_5_can_be_fine_tuned(tmp_path, kind):
    size = transformers.AutoConfig.from_pretrained(tiny_encoder(tmp_path)).vocab_size
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=size, pad_token_id=1, **TABLE_5_ARCHITECTURES[kind]
    )
    transformers.AutoModel.from_config(config).save_pretrained(tmp_path)
    network = FineTuned(Pretrained(EncoderSpec(str(tmp_path), max_tokens=32)), classes=3)
    logits = network(["short", "a text with [SEP] in it " * 20])
    logits.square().sum().backward()
    assert logits.shape == (2, 3)
    assert network.model.get_input_embeddings().weight.grad.any()


def test_fakebert_layer_for_layer(tmp_path):
    network = FakeBert(Pretrained(EncoderSpec(str(tiny_encoder(tmp_path)))), classes=10)
    layers = list(network.modules())
    assert [tuple(each.weight.shape) for each in layers if isinstance(each, nn.Conv1d)] == [
        *((128, 32, kernel) for kernel in (3, 4, 5)),
        *[(128, 128, 5)] * 2,
    ]
    assert [each.out_features for each in layers if isinstance(each, nn.Linear)] == [384, 128, 10]
    assert not network.embedding.weight.requires_grad
    assert network(["short", "long " * 600]).shape == (2, 10)


def test_a_damaged_checkpoint_is_named(tmp_path):
    (tiny_encoder(tmp_path) / "model.safetensors").write_bytes(b"damaged")
    with pytest.raises(DetectorError, match="could not be loaded"):
        FineTuned(Pretrained(EncoderSpec(str(tmp_path))), classes=2)
