from datetime import UTC, datetime
from hashlib import sha256

from harvester.results import ServedResponse
from newswinnow.articles.store import articles, snapshots
from newswinnow.moments import now
from tests.admin_frontend.visitors import Visitor
from tests.support.archives import warc_responses
from tests.support.installation import add_article, load_article, work_off

PAGE = b"<script>alert(document.cookie)</script>"
HEADERS = (("Content-Type", "text/html"),)


def test_a_snapshot_shows_its_hash_and_leaves_only_as_a_warc(app, one_machine, visitor, api):
    kept, other = add_article(one_machine), add_article(one_machine)
    article = load_article(one_machine, kept)
    served = ServedResponse(article.url, 200, "OK", HEADERS, PAGE, datetime(2024, 5, 6, 7, 8, 9, tzinfo=UTC))
    with one_machine.database.write() as connection:
        snapshots.add(connection, article.source_id, [served], kept, 1)
        articles.set_removed(connection, kept, True)
    work_off(one_machine)
    shown = visitor.get(f"/articles/{kept}").text
    for words in (sha256(PAGE).hexdigest(), "2024-05-06 07:08:09 UTC", f"removed on {now():%Y-%m-%d}"):
        assert words in shown
    [listed] = api.client.get(f"/api/v1/articles/{kept}/snapshots").json["items"]
    assert listed["sha256"] == sha256(PAGE).hexdigest()

    path = f"/articles/{kept}/snapshots.warc.gz"
    for download in (visitor.get(path), api.client.get(f"/api/v1{path}")):
        assert download.mimetype == "application/gzip"
        assert download.headers["Content-Disposition"].startswith("attachment")
        assert [body for _, _, body in warc_responses(download.data)] == [PAGE]
    assert visitor.get(f"/articles/{other}/snapshots.warc.gz").status_code == 404
    assert "/sign-in" in Visitor(app).get(path).location


def test_an_article_that_does_not_exist_has_no_list_of_snapshots(api):
    assert api.client.get("/api/v1/articles/7/snapshots").status_code == 404
