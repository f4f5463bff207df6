"""Run a BERT on many short texts laid end to end.

Sentences differ so much in length that batches are either tiny or mostly padding. Packed, they need no
padding and do not sway each other, and a processor encodes them twice as fast.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, groupby
from typing import Any

import torch
from torch import Tensor

_TOKENS_AT_ONCE = {"cpu": 512, "cuda": 16_384}


def token_states(
    bert: Any, texts: Sequence[list[int]], first_position: int = 0
) -> Iterator[tuple[int, Tensor]]:
    """Yield the number of each text, given as token ids, with the last layer's row for each of its tokens."""
    order = sorted(range(len(texts)), key=lambda number: len(texts[number]))
    ends = dict(zip(order, accumulate(len(texts[number]) for number in order), strict=True))
    for _, group in groupby(order, lambda number: ends[number] // _TOKENS_AT_ONCE[bert.device.type]):
        batch = list(group)
        yield from zip(batch, _forward(bert, [texts[n] for n in batch], first_position), strict=True)


@torch.inference_mode()
def _forward(bert: Any, texts: list[list[int]], first_position: int) -> Sequence[Tensor]:
    lengths = [len(text) for text in texts]
    ids = torch.tensor([list(chain(*texts))], device=bert.device)
    positions = torch.tensor([list(chain(*map(range, lengths)))], device=bert.device) + first_position
    states = bert.embeddings(input_ids=ids, position_ids=positions, token_type_ids=torch.zeros_like(ids))[0]
    for layer in bert.encoder.layer:
        states = layer.attention.output(_attend(layer.attention.self, states, lengths), states)
        states = layer.output(layer.intermediate(states), states)
    return states.float().cpu().split(lengths)


def _attend(attention: Any, states: Tensor, lengths: list[int]) -> Tensor:
    """Let each token attend to its own text alone. Texts of one length are taken together."""
    heads, size = attention.num_attention_heads, attention.attention_head_size
    projected = torch.stack([attention.query(states), attention.key(states), attention.value(states)]).float()
    runs = [(length, len(list(same))) for length, same in groupby(lengths)]
    attended = []
    for (length, count), run in zip(runs, projected.split([a * b for a, b in runs], 1), strict=True):
        query, key, value = run.view(3, count, length, heads, size).transpose(2, 3)
        weights = (query * size**-0.5 @ key.mT).softmax(-1)
        attended.append((weights @ value).transpose(1, 2).reshape(count * length, -1))
    return torch.cat(attended).to(states.dtype)
