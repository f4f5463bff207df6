import json

import pytest

from newswinnow.sources.files.entries import read_list
from userfiles import UserFileError

SOURCE = {"url": "https://a.example/", "role": "satire"}


@pytest.mark.parametrize("around", ["{}", "```jsonl\n{}\n```\n", "// exported on Monday\n{}\n"])
def test_json_lines_keep_their_settings_in_a_fence_or_under_a_comment(around):
    [entry] = read_list("list", around.format(json.dumps(SOURCE)).encode()).entries
    assert (entry.values, entry.problem) == (SOURCE, None)


@pytest.mark.parametrize(
    ("typed", "expected"), [(["health", "local"], "health; local"), ([], ""), ("[old] news", "[old] news")]
)
def test_a_json_list_gives_its_items(typed, expected):
    [entry] = read_list("list", json.dumps(SOURCE | {"tags": typed}).encode()).entries
    assert entry.values["tags"] == expected


def test_a_json_array_is_not_read_as_bare_addresses():
    with pytest.raises(UserFileError, match="one JSON array"):
        read_list("list", json.dumps([SOURCE], indent=2).encode())
