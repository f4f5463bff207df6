import csv
import json

from newswinnow.search.export import as_csv, as_jsonl
from tests.support.installation import add_article, load_article


def test_no_cell_becomes_a_formula_and_json_keeps_the_text(one_machine):
    fields = {"title": "=SUM(A1)", "body": ' +1, "two"\n\nthree', "authors": ("@handle", "Test Author")}
    article = load_article(one_machine, add_article(one_machine, score=0.75, **fields))
    (row,) = csv.DictReader("".join(as_csv([article])).splitlines(keepends=True))
    assert (row["title"], row["body"], row["authors"]) == (
        "'=SUM(A1)",
        "'" + fields["body"],
        "'@handle; Test Author",
    )
    assert (row["score"], row["flagged"], row["model"]) == ("0.75", "true", "test-model")
    (line,) = as_jsonl([article])
    assert json.loads(line).items() >= (fields | {"authors": list(fields["authors"])}).items()
