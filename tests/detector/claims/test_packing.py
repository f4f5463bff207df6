import pytest
import torch
import transformers

from detector.claims.packing import token_states


@pytest.mark.parametrize(("kind", "first_position"), [("bert", 0), ("xlm-roberta", 2)])
def test_packed_texts_get_the_states_that_each_gets_alone(kind, first_position):
    sizes = {"hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = transformers.AutoConfig.for_model(kind, vocab_size=50, initializer_range=0.5, **sizes)
    torch.manual_seed(0)
    model = transformers.AutoModel.from_config(config).eval()
    texts = [torch.randint(3, 50, [length]).tolist() for length in (7, 300, 2, 7, 400, 31)]
    packed = dict(token_states(model, texts, first_position))
    for number, text in enumerate(texts):
        alone = model(torch.tensor([text])).last_hidden_state[0]
        torch.testing.assert_close(packed[number], alone, atol=1e-4, rtol=1e-4)
