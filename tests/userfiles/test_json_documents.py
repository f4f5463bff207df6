import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from userfiles import UserFileError, json_documents

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=6,
)


def items(document):
    return json_documents.json_items("file", io.StringIO(document), ["list"])


@given(st.lists(VALUES, max_size=4), VALUES, st.sampled_from([None, 1]), st.integers(1, 9))
def test_a_document_is_read_as_it_was_written_wherever_its_chunks_end(listed, other, indent, chunk):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_documents, "_CHUNK", chunk)
        document = json.dumps({"list": listed, "other": other}, indent=indent) + json.dumps(listed)
        assert list(items(document)) == [*listed, {"list": [], "other": other}, *listed]


def test_the_items_before_damage_are_given_and_the_damage_is_placed():
    stream = items('[\n{"a": 1},\n{"a": ')
    assert next(stream) == {"a": 1}
    with pytest.raises(UserFileError, match="from line 3 on"):
        next(stream)
