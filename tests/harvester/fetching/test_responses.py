import random

import pytest
from scrapy.http import Response

from harvester.fetching.responses import is_html

PAGE = f"<title>{'Новости дня ' * 40}</title><p>Текст"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        *((random.Random(seed).randbytes(5000), False) for seed in range(3)),
        (b"%PDF-1.7", False),
        (PAGE.encode("utf-16"), True),
        (PAGE.encode("utf-16-be"), True),
        (b"\x00\x01 Warning: a header was sent. " + PAGE.encode(), True),
    ],
    ids=range(7),
)
def test_bytes_that_only_claim_to_be_html_are_no_page(body, expected):
    assert (
        is_html(Response("https://example.org/", headers={"Content-Type": "text/html"}, body=body))
        is expected
    )
