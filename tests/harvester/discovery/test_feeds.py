import gzip
import json
from datetime import UTC, datetime
from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harvester.discovery import feeds, xml
from harvester.discovery.feeds import FeedEntry, ends_first, read_feed
from harvester.discovery.sitemaps import holds_articles, newest_sitemaps
from harvester.errors import PageTooDeep, PageTooLarge

URL = "https://example.com/feeds/all"
A = "https://example.com/a"
NOON = datetime(2024, 3, 1, 12, tzinfo=UTC)
ATOM = 'xmlns="http://www.w3.org/2005/Atom"'
SITEMAP = f"<urlset><url><loc>{A}</loc><lastmod>2024-03-01T12:00:00Z</lastmod></url></urlset>"


def rss(*items):
    entries = "".join(f"<item>{item}</item>" for item in items)
    return f"<rss><channel><title>News</title>{entries}</channel></rss>"


def links(document):
    body = document.encode() if isinstance(document, str) else document
    return [entry.url for entry in read_feed(body, URL).entries]


@pytest.mark.parametrize(
    ("form", "document"),
    [
        ("feed", rss(f"<link>{A}</link><pubDate>Fri, 01 Mar 2024 07:00:00 EST</pubDate>")),
        ("feed", rss(f"<guid>{A}</guid><pubDate>2024/3/1 12:00:00</pubDate>")),
        (
            "feed",
            f'<feed {ATOM}><entry><source><link href="/b"/></source><link rel="enclosure" href="/a.mp3"/>'
            '<link href="/a"/><updated>2025-01-01T00:00:00Z</updated>'
            "<published>2024-03-01T13:00:00+01:00</published></entry></feed>",
        ),
        (
            "feed",
            '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><channel/>'
            f'<item rdf:about="{A}"><dc:date>2024-03-01T12:00Z</dc:date></item></rdf:RDF>',
        ),
        (
            "feed",
            json.dumps(
                {
                    "version": "https://jsonfeed.org/version/1.1",
                    "items": [
                        {"id": 1, "url": A, "date_published": "2024-03-01T12:00:00Z"},
                        {"id": "2"},
                        None,
                    ],
                }
            ),
        ),
        ("sitemap", SITEMAP),
        (
            "sitemap",
            '<s:urlset xmlns:s="x"><s:url><image:image><image:loc>/a.jpg</image:loc></image:image>'
            f'<xhtml:link rel="alternate" hreflang="de" href="/de/a"/><s:loc>\n <![CDATA[{A}]]>\n</s:loc>'
            "<s:lastmod>2025-01-01</s:lastmod><news:news>"
            "<news:publication_date>2024-03-01T12:00:00Z</news:publication_date></news:news></s:url></s:urlset>",
        ),
        ("index", SITEMAP.replace("urlset", "sitemapindex").replace("url>", "sitemap>")),
    ],
)
def test_each_format_plain_and_zipped(form, document):
    for body in (document.encode(), document.encode("utf-16"), gzip.compress(document.encode())):
        read = read_feed(body, URL, "text/html")
        assert (read.format, read.entries) == (form, [FeedEntry(A, NOON)])


def test_a_text_sitemap():
    assert links(f"\ufeff{A}\r\n\r\nnot a link\r\n{A}?b=1") == [A, f"{A}?b=1"]


def test_an_index_without_loc_elements():
    assert links(f"<sitemapindex><sitemap>\n{A}?b=1&amp;c=2\n</sitemap></sitemapindex>") == [f"{A}?b=1&c=2"]


def test_relative_links_follow_xml_base_and_else_the_feeds_address():
    entries = '<entry xml:base="2024/"><link href="a"/></entry><entry><link href="b"/></entry>'
    assert links(f'<feed {ATOM} xml:base="/news/">{entries}</feed>') == [
        "https://example.com/news/2024/a",
        "https://example.com/news/b",
    ]
    assert links(rss("<link>c</link>")) == ["https://example.com/feeds/c"]


def test_items_that_share_a_guid_stay_apart():
    assert len(set(links(rss(*(f"<guid>{A}</guid><link>{A}{n}</link>" for n in range(10)))))) == 10


def test_a_feed_services_counting_link_gives_way_to_the_original():
    assert links(
        rss(f"<link>https://example.net/~r/1</link><feedburner:origLink>{A}</feedburner:origLink>")
    ) == [A]


def test_what_is_no_web_address_is_left_out():
    items = [
        "<link>javascript:go()</link>",
        "<guid>123</guid>",
        f'<guid isPermaLink="false">{A}</guid>',
        "<link/>",
    ]
    assert links(rss(*items)) == []


@pytest.mark.parametrize(
    "damage",
    [
        "R&D &nbsp; &#0;",
        "\x00\x0b",
        "<br><img src='a'>",
        "<p>a < b</p>",
        "<img src=a b=c>",
        "</div>",
        "<b><i></b></i>",
    ],
)
def test_damage_in_one_item_loses_no_link(damage):
    items = [f"<description>{damage}</description><link>{A}?n={n}&copy=1</link>" for n in range(5)]
    assert links("Warning: on line 3\n<?xml version='1.0'?>" + rss(*items)) == [
        f"{A}?n={n}&copy=1" for n in range(5)
    ]


def test_a_feed_that_was_cut_off_gives_what_came():
    assert links(rss(f"<link>{A}</link>", f"<link>{A}/long-address</link>")[:-35]) == [A]


def test_the_title_is_read_in_the_declared_encoding():
    body = f"<?xml version='1.0' encoding='windows-1251'?>{rss()}".replace("News", "Мир &amp; люди")
    assert read_feed(body.encode("cp1251"), URL).title == "Мир & люди"


def test_control_characters_leave_the_title():
    json_feed = json.dumps(
        {"version": "https://jsonfeed.org/version/1", "title": "Ne\0\ud800ws", "items": []}
    )
    for document in (rss().replace("News", "Ne\0\x01ws"), json_feed):
        assert read_feed(document.encode(), URL).title == "News"


def test_a_gzip_file_is_read_through_all_its_members_and_up_to_any_damage():
    first, second = (gzip.compress(f"{A}{n}\n".encode()) for n in range(2))
    for body in (first + second, first + second + b"<!-- cached -->", first + second[:-4]):
        assert links(body) == [f"{A}0", f"{A}1"]


def test_entities_are_never_expanded(tmp_path):
    (tmp_path / "secret").write_text("secret")
    declared = f'<!DOCTYPE rss [<!ENTITY a "expanded"><!ENTITY b SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    assert links(declared + rss(f"<link>{A}/&a;&b;</link>")) == [f"{A}/&a;&b;"]


@pytest.mark.parametrize(
    "body",
    [b"", b"<html><body><rss>", b'{"items": []}', b'{"a":' * 100_000, b"<opml/>", b"\x1f\x8b.."],
    ids=range(6),
)
def test_other_documents_are_not_feeds(body):
    assert read_feed(body, URL) is None


@pytest.mark.parametrize(
    ("body", "refusal"),
    [
        (lambda: gzip.compress(b"<urlset>" + b" " * (50 << 20), 1), PageTooLarge),
        (lambda: b"<urlset>" + b"<url><loc>a</loc></url>" * 101, PageTooLarge),
        (lambda: b"<rss>" + b"<a/>" * 1001, PageTooLarge),
        (lambda: b'{"items": [' + b"{}," * 1001, PageTooLarge),
        (lambda: b"<rss>" + b"<a>" * 100_000, PageTooDeep),
    ],
)
def test_limits(body, refusal, monkeypatch):
    for module in (feeds, xml):
        monkeypatch.setattr(module, "MAX_FEED_ENTRIES", 100)
        monkeypatch.setattr(module, "MAX_FEED_PARTS", 1000)
    with pytest.raises(refusal):
        read_feed.__wrapped__(body(), URL)  # in this process, which has the lower limits


@given(st.lists(st.text("ab/&=;<>'é", max_size=8).map(lambda text: f"{A}?q={text}")))
def test_every_link_written_into_a_feed_comes_back(urls):
    assert links(rss(*(f"<link>{escape(url)}</link>" for url in urls))) == urls


@given(
    st.lists(
        st.sampled_from([*"<>/&\"' ", "<item>", "</item>", "<link>", "</link>", "</rss>", "<![CDATA[", A])
    )
)
def test_any_soup_gives_only_web_addresses(pieces):
    assert all(link.startswith("https://") for link in links("<rss>" + "".join(pieces)))


@given(st.lists(st.integers()))
def test_taking_from_both_ends_loses_nothing(items):
    assert sorted(ends_first(items)) == sorted(items)


@pytest.mark.parametrize(
    ("names", "chosen"),
    [
        (["s-2023-12-31", "s-2024-01-02", "s-2024-01-01", "s-2019-05-05"], ["s-2024-01-02", "s-2024-01-01"]),
        (["s?y=2023&m=11", "s?y=2024&m=02", "s-news", "s?y=2022&m=12"], ["s-news", "s?y=2024&m=02"]),
        (["posts1", "posts2", "posts3", "posts4"], ["posts4", "posts1"]),
    ],
)
@pytest.mark.parametrize("date", [None, NOON])
def test_the_newest_sitemaps_when_their_dates_do_not_tell(names, chosen, date):
    entries = [FeedEntry(f"{A}/{name}", date) for name in names]
    assert [entry.url for entry in newest_sitemaps(entries, 2)] == [f"{A}/{name}" for name in chosen]


def test_sitemaps_of_tags_and_authors_hold_no_articles():
    names = [
        "post-sitemap.xml",
        "sitemap.xml?page=2",
        "post_tag-sitemap.xml",
        "sitemap-authors.xml",
        "page-sitemap.xml",
    ]
    assert [holds_articles(f"{A}/{name}") for name in names] == [True, True, False, False, False]


@pytest.mark.parametrize(
    "written",
    [
        "Fri, 01 Mar 2024 17:30:00 +05:30",
        "Fri, 01 Mar 2024 13:00:00 GMT+0100",
        "Fri Mar 01 2024 13:00:00 GMT+0100 (Central European Standard Time)",
        "Fri, 01 Mar 2024 13:00:00 CET",
        "Fri, 01 Mar 2024 09:00:00 −0300",
        "Fri, 01 Mar 24 12:00:00 GMT",
        "Fr, 01 Mär 2024 13:00:00 +0100",
    ],
)
def test_a_dates_zone_and_language_count(written):
    feed = rss(f"<link>{A}</link><pubDate>{written}</pubDate>")
    assert read_feed(feed.encode(), URL).entries[0].date == NOON


@pytest.mark.parametrize(
    "attributes", ['title="a > b" href="/a"', "href='/a' title = 'a >'", "href='/a' x=it's"]
)
def test_an_attribute_may_hold_any_sign(attributes):
    assert links(f"<feed {ATOM}><entry><link {attributes}/></entry></feed>") == [A]


@pytest.mark.parametrize(
    "document",
    [
        rss(
            f"<title>A &amp; B</title><link>{A}</link><dc:creator>Ann Lee</dc:creator>"
            "<media:content>picture</media:content>"
            "<content:encoded><![CDATA[<p>x &lt; y</p>]]></content:encoded>"
        ),
        f'<feed {ATOM}><entry><title>A &amp; B</title><link href="/a"/><author><name>Ann Lee</name></author>'
        '<content type="html">&lt;p&gt;x &amp;lt; y&lt;/p&gt;</content></entry></feed>',
        f'<feed {ATOM}><entry><content type="xhtml"><p>x &lt; y</p></content><title>A &amp; B</title>'
        '<link href="/a"/><author><name>Ann Lee</name></author></entry></feed>',
        json.dumps(
            {
                "version": "https://jsonfeed.org/version/1.1",
                "items": [
                    {"url": A, "title": "A & B", "content_text": "x < y", "authors": [{"name": "Ann Lee"}]}
                ],
            }
        ),
    ],
    ids=range(4),
)
def test_an_entry_keeps_what_its_feed_says(document):
    ((entry),) = read_feed(document.encode(), URL).entries
    assert (entry.url, entry.item.title, entry.item.content) == (A, "A & B", "<p>x &lt; y</p>")
    assert entry.item.authors == ("Ann Lee",)


@pytest.mark.parametrize(
    "said",
    [
        "<media:title>Photo</media:title><title>A bold move</title><author>a@b.example (Ann Lee)</author>",
        '<title type="html">A &lt;b&gt;bold&lt;/b&gt; move</title><author><name>Ann Lee</name></author>',
        '<title type="xhtml"><div>A <b>bold</b> move</div></title>'
        "<category><name>Sport</name></category><author>Ann Lee</author>",
    ],
    ids=range(3),
)
def test_the_title_and_the_author_are_the_entrys_own_and_plain(said):
    (entry,) = read_feed(rss(f"{said}<link>{A}</link>").encode(), URL).entries
    assert (entry.url, entry.item.title, entry.item.authors) == (A, "A bold move", ("Ann Lee",))


def test_numbers_as_ids_tell_items_apart():
    items = [{"id": number, "title": "Update", "content_text": "No change."} for number in (1, 2)]
    assert len(set(links(json.dumps({"version": "https://jsonfeed.org/version/1.1", "items": items})))) == 2
