import json
from html import escape
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harvester.extraction import extract
from tests.support.pages import BODY, PARAGRAPHS, TITLE, URL, article_page, json_ld, page, paragraphs

SHELL = "<div id='app'></div>"
OTHER = {"title": "Library extends its hours", "body": "<p>The library stays open late this winter.</p>" * 90}
RECORD = {"title": TITLE, "body": paragraphs(), "related": [OTHER], "next": OTHER}


def dumps(value):
    return json.dumps(value).replace("<", "\\u003c")


def next_data(value):
    data = dumps({"props": {"pageProps": value}})
    return f"<script id='__NEXT_DATA__' type='application/json'>{data}</script>"


def flight():
    text = paragraphs()
    stream = f'1a:T{len(text):x},{text}5:["$","$L1",null,{{"post":{{"title":"{TITLE}","body":"$1a"}}}}]\n'
    return "".join(
        f"<script>self.__next_f.push({dumps([1, part])})</script>" for part in (stream[:99], stream[99:])
    )


def halves(text, node):
    return [node(text[:12]), node(text[12:])]


SCRIPTS = {
    "next": next_data({"more": [OTHER], "article": RECORD}),
    "next, streamed": flight(),
    "assigned": f"<script>window.a=window.a||{{}};window.__STATE__ = {dumps(RECORD)};start()</script>",
    "with undefined": f'<script>state={{"user":undefined,"post":{dumps(RECORD)}}}</script>',
    "parsed": f"<script>window.data = JSON.parse({dumps(json.dumps(RECORD))})</script>",
    "parsed from single quotes": f"<script>a = JSON.parse('{json.dumps(RECORD)}')</script>",
    "percent-encoded": f'<script>a = JSON.parse(decodeURIComponent("{quote(json.dumps(RECORD))}"))</script>',
    "nuxt": "<script id='__NUXT_DATA__' type='application/json'>"
    + dumps([["Reactive", 1], {"data": 2, "self": 1}, {"title": 3, "content": 4}, TITLE, paragraphs()])
    + "</script>",
    "nuxt 2": "<script>window.__NUXT__=(function(a,b){return {data:[{id:1e3,title:a,body:"
    f"{dumps(paragraphs())},paid:b}}]}}}}({dumps(TITLE)},false));</script>",
    "sveltekit": f"<script>const data=[null,{{post:{{title:'{TITLE}',at:new Date(17),"
    f"content:{dumps(BODY)}}}}}]</script>",
    "an answer as text": next_data({"status": 200, "answer": json.dumps(RECORD)}),
    "apollo": next_data(
        {"Story:1": {"title": TITLE, "body": [{"__ref": f"P:{n}"} for n in range(len(PARAGRAPHS))]}}
        | {f"P:{n}": {"__typename": "Paragraph", "text": text} for n, text in enumerate(PARAGRAPHS)}
    ),
    "keys in spanish": next_data(
        {"titulo": TITLE, "cuerpo": paragraphs(), "otra": {"cuerpo": OTHER["body"]}}
    ),
    "inertia": f'<div data-page="{escape(json.dumps({"props": RECORD}))}"></div>',
}
BODIES = {
    "plain text": BODY,
    "drupal": {"processed": paragraphs()},
    "escaped": escape(paragraphs()),
    "strings": PARAGRAPHS,
    "wordpress": {"rendered": paragraphs()},
    "arc": [{"type": "image", "content": "A boat."}, *({"type": "text", "content": p} for p in PARAGRAPHS)],
    "sanity": [
        {"_type": "block", "children": halves(p, lambda t: {"_type": "span", "text": t})} for p in PARAGRAPHS
    ],
    "contentful": {
        "json": {
            "content": [
                {"nodeType": "paragraph", "content": halves(p, lambda t: {"nodeType": "text", "value": t})}
                for p in PARAGRAPHS
            ]
        }
    },
    "draft": {"blocks": [{"type": "unstyled", "text": p} for p in PARAGRAPHS]},
    "editor.js": {"blocks": [{"type": "paragraph", "data": {"text": p}} for p in PARAGRAPHS]},
}


@pytest.mark.parametrize("script", SCRIPTS.values(), ids=SCRIPTS)
def test_the_data_of_each_framework_is_read(script):
    article = extract(page(SHELL + script), URL)
    assert (article.kind, article.title, article.body) == ("article", TITLE, BODY)


@pytest.mark.parametrize("body", BODIES.values(), ids=BODIES)
def test_each_form_of_a_body_is_read(body):
    assert (
        extract(page(SHELL + next_data({"headlines": {"basic": TITLE}, "content": body})), URL).body == BODY
    )


@pytest.mark.parametrize(
    "shown", [["The strike is over, and the islands will get their goods."], PARAGRAPHS[:3]]
)
def test_the_data_completes_a_standfirst_or_an_opening(shown):
    assert extract(article_page(text=paragraphs(shown), after=next_data(RECORD)), URL).body == BODY


def test_a_shell_with_the_sites_title_is_known_by_its_address():
    record = RECORD | {"slug": URL.rpartition("/")[2]}
    article = extract(page(SHELL + next_data([OTHER, record]), title="Latest"), URL)
    assert (article.title, article.body) == (TITLE, BODY)


def test_another_articles_text_is_never_taken():
    assert extract(page(SHELL + next_data({"title": TITLE, "next": OTHER})), URL).kind == "listing"


@pytest.mark.parametrize(
    ("head", "prompt"),
    [(json_ld(isAccessibleForFree=False), ""), ("", "<p>Subscribe to continue reading.</p>")],
)
def test_the_text_behind_a_paywall_is_left_alone(head, prompt):
    article = extract(
        article_page(head, text=paragraphs(PARAGRAPHS[:2]) + prompt, after=next_data(RECORD)), URL
    )
    assert (article.kind, article.body) == ("partial", "\n\n".join(PARAGRAPHS[:2]))


@pytest.mark.parametrize(
    ("own", "expected"),
    [
        ([{"publishedAt": "2024-03-09"}], "2024-03-09"),
        ([{"publishedAt": "2024-03-11", "first_publication_date": "2024-03-09"}], "2024-03-09"),
        ([{"pubDate": 1709978400000}], "2024-03-09T10:00:00+00:00"),
        ([{"publishedAt": "2024-03-09"}, {"publishedAt": "2024-03-11"}], None),
        ([{"updatedAt": "2024-03-09"}], None),
    ],
)
def test_the_date_is_that_of_the_articles_own_record(own, expected):
    others = [OTHER | {"publishedAt": day} for day in ("2024-03-01", "2024-03-02")]
    data = next_data({"more": others, "own": [{"title": TITLE} | dates for dates in own]})
    assert extract(article_page(after=data), URL).published == expected


def test_a_sections_record_gives_no_date():
    data = next_data([OTHER | {"publishedAt": "2024-03-01"}, {"name": "World", "publishedAt": "2020-01-05"}])
    assert extract(page(f"<h1>World</h1>{paragraphs()}{data}", title="World"), URL).published is None


KEYS = st.sampled_from(["type", "content", "text", "title", "children", "data", "url", "body"])
LEAVES = (
    st.none() | st.integers(0, 3) | st.sampled_from(["paragraph", TITLE, "<p>", "\ud800", *PARAGRAPHS[:2]])
)


@given(
    st.recursive(
        LEAVES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner), max_leaves=8
    )
)
def test_any_data_gives_a_storable_body(value):
    data = dumps([{"title": TITLE, "body": value, "padding": "x" * 400}, value])
    extract(page(f"<script>a={data}</script><script id='__NUXT_DATA__'>{data}</script>"), URL).body.encode()


@given(
    st.lists(st.sampled_from([*"{}[]:,'\"\\()=a1 ", "title:", "body:", "=(function(a){", "}(", '"__ref":']))
)
def test_any_script_gives_no_body(pieces):
    assert not extract(page(f"<script>/*{'x' * 400}*/a={{title:{''.join(pieces)}</script>"), URL).body
