"""Leave an encoder's table of token embeddings in its checkpoint, and read only the rows that a text needs.

The table is most of a multilingual encoder. A memory map would not do: the system maps the neighbours of each
row that is read, and soon counts the whole table against the process.
"""

import json
import os
import weakref
from pathlib import Path

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

_DTYPES = {"F32": torch.float32, "F16": torch.float16, "BF16": torch.bfloat16}
# A safetensors file opens with the length of its JSON header, in this many bytes.
_LENGTH_BYTES = 8


def leave_table_on_disk(model: PreTrainedModel, folder: Path, precision: torch.dtype) -> None:
    """Swap in a table that reads `model.safetensors`, if the model's own is a plain copy of one there."""
    path, table = folder / "model.safetensors", model.get_input_embeddings()
    if type(table) is not nn.Embedding or not path.is_file() or not hasattr(os, "pread"):
        return
    name = next(f".{name}.weight" for name, module in model.named_modules() if module is table)
    with path.open("rb") as file:
        header = json.loads(file.read(int.from_bytes(file.read(_LENGTH_BYTES), "little")))
        data_start = file.tell()
    # A checkpoint with a head has the encoder's weights under a prefix.
    found = [entry for key, entry in header.items() if f".{key}".endswith(name)]
    if len(found) == 1 and found[0]["dtype"] in _DTYPES:
        start, stored = data_start + found[0]["data_offsets"][0], _DTYPES[found[0]["dtype"]]
        model.set_input_embeddings(_TableOnDisk(path, start, stored, table, precision))


class _TableOnDisk(nn.Module):
    """Answers as `nn.Embedding` does. The file stays open, so it may be replaced or deleted meanwhile."""

    def __init__(
        self, path: Path, start: int, stored: torch.dtype, table: nn.Embedding, precision: torch.dtype
    ) -> None:
        super().__init__()
        self.num_embeddings, self.embedding_dim = table.weight.shape
        self._start, self._stored, self._precision = start, stored, precision
        self._file = os.open(path, os.O_RDONLY)
        weakref.finalize(self, os.close, self._file)

    def forward(self, ids: Tensor) -> Tensor:
        distinct, places = ids.unique(return_inverse=True)
        if distinct[-1] >= self.num_embeddings:
            raise IndexError(f"The encoder has no token {distinct[-1]}.")
        size = self.embedding_dim * self._stored.itemsize
        rows = (os.pread(self._file, size, self._start + size * row) for row in distinct.tolist())
        values = torch.frombuffer(bytearray().join(rows), dtype=self._stored)
        return values.view(len(distinct), self.embedding_dim).to(self._precision)[places]
