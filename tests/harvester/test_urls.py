import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.provisional import urls

from harvester import HarvesterError
from harvester.urls import clean_url, host_of, same_site, source_url, url_key, web_url

STORY = "https://example.com/news/story"


@pytest.mark.parametrize(
    "spelling",
    [
        f"{STORY}?utm_source=feed&utm_medium=rss",
        f"{STORY}?ref=rss",
        f"{STORY}?fbclid=abc#comments",
        f"{STORY}/",
        f"{STORY}/amp/",
        f"{STORY}.amp",
        f"{STORY}?amp=1",
        f"{STORY}?outputType=amp",
        f"{STORY}/index.html",
        f"{STORY};jsessionid=12AB",
        "https://example.com/amp/news/story",
        "https://amp.example.com/news/story",
        "http://WWW.Example.com:80/news/%73tory",
    ],
)
def test_spellings_of_one_article_share_a_key(spelling):
    assert url_key(spelling) == url_key(STORY)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (f"{STORY}?id=1", f"{STORY}?id=2"),
        (f"{STORY}?ref=4711", f"{STORY}?ref=4712"),
        (f"{STORY}?ref=ABC123", f"{STORY}?ref=ABC124"),
        ("https://example.com/aB3x", "https://example.com/Ab3x"),
        ("https://example.com/news/camp", "https://example.com/news/c"),
        ("https://sport.example.com/a", "https://example.com/a"),
    ],
)
def test_different_articles_keep_different_keys(one, other):
    assert url_key(one) != url_key(other)


def test_cleaning_keeps_identifying_parameters_as_written():
    assert clean_url(f"{STORY}?b=a%20b&utm_campaign=x&a=1#top") == f"{STORY}?b=a%20b&a=1"


@given(st.permutations(["id=7", "page=2", "utm_source=x", "lang=en"]))
def test_the_order_of_parameters_does_not_count(pairs):
    assert url_key(f"{STORY}?{'&'.join(pairs)}") == "example.com/news/story?id=7&lang=en&page=2"


@given(urls())
def test_cleaning_is_idempotent_and_keeps_the_key(url):
    assert clean_url(clean_url(url)) == clean_url(url)
    assert url_key(clean_url(url)) == url_key(url)


@given(st.sampled_from(["", "http://", "https://a.", "//"]), st.text("ab1.:/[]@%?#ü \n\\", max_size=12))
def test_whatever_passes_as_an_address_can_be_keyed(start, rest):
    if url := web_url(start + rest, STORY):
        assert url_key(url) and host_of(url) and same_site(url, url)


@pytest.mark.parametrize("link", ["//a;jsessionid=[::1]/", "//]a[::1]:80/", "//[::1]a/", "//" + "a." * 2000])
def test_a_malformed_host_is_no_address(link):
    assert web_url(link, STORY) is None


def test_a_space_before_the_fragment_changes_no_key():
    assert url_key(clean_url(f"{STORY} #top")) == url_key(f"{STORY} #top") == url_key(STORY)


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("https://www.example.co.uk/", "http://news.example.co.uk/a", True),
        ("https://example.co.uk/", "https://other.co.uk/", False),
        ("https://one.blogspot.com/", "https://two.blogspot.com/", False),
        ("https://example.com/", "https://example.com.example.net/", False),
        ("https://münchen.de/", "https://xn--mnchen-3ya.de/", True),
        ("https://straße.de/", "https://xn--strae-oqa.de/", True),
        ("https://straße.de/", "https://strasse.de/", False),
        ("http://127.0.0.1:1/", "http://127.1.0.1:1/", False),
    ],
)
def test_sites(one, other, same):
    assert same_site(one, other) is same


def test_a_host_takes_turns_under_one_name():
    assert host_of("https://WWW.example.com:443/a") == host_of("http://example.com./b") == "example.com"


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        (" Example.com ", "https://example.com/"),
        ("www.example.com/feed#top", "https://www.example.com/feed"),
        ("HTTP://example.com", "http://example.com/"),
        ("feed://example.com/rss", "https://example.com/rss"),
        ("localhost:8000", "http://localhost:8000/"),
    ],
)
def test_what_people_type(typed, url):
    assert source_url(typed) == url


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "news",
        "two words.com",
        "htp://example.com",
        "file:///tmp/x",
        "https://",
        "a.com:x",
        "https://u:p@a.com",
    ],
)
def test_what_is_no_address_is_refused(typed):
    with pytest.raises(HarvesterError):
        source_url(typed)


@pytest.mark.parametrize("query", ["mod=article&id=7", "pk_id=7"])
def test_a_parameter_that_only_looks_like_tracking_is_kept(query):
    url = f"https://example.com/show?{query}"
    assert clean_url(f"{url}&pk_campaign=spring") == url


@pytest.mark.parametrize(
    "query", ["ref=harbour-bridge", "source=budget", "from=news-of-the-fair", "cmp=pool"]
)
def test_a_vague_parameter_that_may_name_the_article_is_kept(query):
    assert url_key(f"https://example.com/read?{query}") == f"example.com/read?{query}"
