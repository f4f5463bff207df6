"""Pages with text on them and no story, beside the stories that look most like each."""

import pytest

from harvester import extract
from tests.support.pages import (
    BODY,
    PARAGRAPHS,
    TITLE,
    URL,
    article_page,
    headlines,
    json_ld,
    page,
    paragraphs,
)

SITE = "https://news.example.com"
MOTTO = "Independent journalism for all the islands"
DATE = "<p>Published 9 March 2024</p>"
WEBSITE = '<meta property="og:type" content="website"><link rel="canonical" href="/">'
PRODUCT = json_ld(**{"@type": "Product"})
KETTLE = "<h1>Steel kettle with a wide lid, 1.7 litres</h1>"
CARDS = [
    '<div><a href="{url}"><img src="a.jpg"></a><h3>{title}</h3><span>3 May 2024</span><p>{text}</p></div>',
    '<div><h3>{title}</h3><p>{text} {text}</p><a href="{url}">More</a></div>',
    '<li><a href="{url}">{title}</a><div>{text}</div><div>3 May 2024</div></li>',
    '<article><h2><a href="{url}">{title}</a></h2><p>By Test Author</p><p>{long}</p></article>',
]


def cards(markup, url="/story-{}"):
    return "".join(
        markup.format(
            url=url.format(n), title=f"{TITLE} {n}", text=f"{PARAGRAPHS[0]} {n}", long=f"{n} {BODY}"
        )
        for n in range(12)
    )


def titled(title, content, head=""):
    return page(f"<h1>{title}</h1><div>{content}</div>", head, title)


@pytest.mark.parametrize("heading", ["World", "The latest news from around the world"])
@pytest.mark.parametrize("markup", CARDS, ids=range(4))
def test_a_page_of_cards_is_a_listing(markup, heading):
    html = titled(heading, cards(markup), "<meta name='author' content='Island Media Ltd'>")
    assert extract(html, f"{SITE}/world/").kind == "listing"


@pytest.mark.parametrize(
    "text",
    [
        cards(CARDS[0], "/pictures/{}.jpg"),
        cards(CARDS[1], "https://shop.example.org/{}"),
        cards('<section><h2>{title}</h2><p>{text}, as <a href="{url}">reported</a>.</p></section>'),
    ],
    ids=["pictures", "other sites", "links in sentences"],
)
def test_an_article_in_small_parts_is_no_page_of_cards(text):
    assert extract(article_page(byline=DATE, text=text), URL).kind == "article"


@pytest.mark.parametrize(
    ("path", "html"),
    [
        ("/", titled(MOTTO, paragraphs())),
        ("/en/", titled(MOTTO, paragraphs())),
        ("/", titled(MOTTO, paragraphs(), json_ld(headline=MOTTO, datePublished="2020-01-01") + WEBSITE)),
        ("/world/", page(f"<h1>World</h1><div>{paragraphs()}</div>{headlines()}", title="World")),
        ("/author/test-author", titled("Test Author", paragraphs())),
        ("/kettles", titled("Kettles", paragraphs(), json_ld(headline="", **{"@type": "CollectionPage"}))),
        ("/p/7", page(KETTLE + paragraphs(), PRODUCT, "Steel kettle")),
        ("/p/7", page(KETTLE + paragraphs(), '<meta property="og:type" content="product">')),
        ("/p/7", page(f"{KETTLE}<button>Add to basket</button>{paragraphs()}")),
        ("/jobs/7", article_page(json_ld(**{"@type": "JobPosting"}))),
        ("/legal", titled("Terms and Conditions", DATE + paragraphs())),
        ("/contact", titled("Get in touch with the newsroom", paragraphs())),
        ("/2024/05/", titled("May 2024", paragraphs())),
        (
            "/world/",
            titled("World", cards('<h3>{title}</h3><p>{text}</p><p><a href="{url}">Continue</a></p>')),
        ),
        ("/world/", titled("World", cards(CARDS[3]), json_ld(headline=f"{TITLE} 0"))),
        ("/p/7", page(f"<div itemtype='https://schema.org/Product'>{KETTLE}{paragraphs()}</div>")),
        ("/us", titled("About us", paragraphs(), json_ld(headline="About us"))),
    ],
    ids=range(17),
)
def test_a_page_with_prose_and_another_purpose_is_a_listing(path, html):
    assert extract(html, SITE + path).kind == "listing"


@pytest.mark.parametrize(
    ("url", "html"),
    [
        (URL, article_page(json_ld() + PRODUCT, after="<button>Add to cart</button>")),
        (URL, article_page(WEBSITE)),
        ("", article_page(WEBSITE.replace('"/"', f'"{SITE}/"'))),
        (URL, page(f"<h1>Ceasefire</h1><div>{paragraphs()}</div>{headlines()}", title="Ceasefire")),
        (URL, titled("Contact lenses are recalled", paragraphs())),
        (URL, titled("Page not found: how links rot", DATE + paragraphs())),
        (
            URL,
            article_page(
                text="<p>“We are sorry that you could not reach our site,” the ferry company said.</p>"
            ),
        ),
    ],
    ids=range(7),
)
def test_one_sign_of_another_purpose_loses_no_article(url, html):
    assert extract(html, url).kind == "article"


@pytest.mark.parametrize(
    "html",
    [
        titled("Page not found", paragraphs(PARAGRAPHS * 2)),
        titled(
            "Page not found", paragraphs(PARAGRAPHS[:1]), "<meta name='author' content='Island Media Ltd'>"
        ),
        titled("An error occurred", paragraphs(PARAGRAPHS[:1])),
        titled(
            "Well, this is embarrassing", "<p>We have lost what you came for. Perhaps a search can help.</p>"
        ),
        titled(
            "news.example.com", "<p>This domain is for sale. An offer of any size will be considered.</p>"
        ),
        page(f"{headlines()}<div>{paragraphs(PARAGRAPHS[:1])}</div>", json_ld()),
    ],
    ids=range(6),
)
def test_an_error_page_or_a_page_that_lacks_its_article_is_a_listing(html):
    assert extract(html, URL).kind == "listing"


DIALOG = (
    "<div><h2>Before you go on</h2><p>We use cookies and data to:</p><ul>"
    "<li>deliver and maintain our services, and keep them running for everyone who reads</li>"
    "<li>measure how many people come, in order to understand how the site is used</li></ul>"
    "<p>Reports can be made from sets of figures about what you and other readers do here.</p>"
    "<button>Accept all</button></div>"
)
NAMELESS = (
    "<div><p>This site stores information on your device and shares it with advertisers. You can change your"
    " preferences at any time in the settings.</p><button>Agree and continue</button></div>"
)


@pytest.mark.parametrize("notice", [DIALOG, NAMELESS], ids=["list of purposes", "no word of cookies"])
def test_a_notice_reaches_down_to_its_button(notice):
    for wall in (page(notice, title="Example News"), page(notice, json_ld(datePublished="2024-03-09"))):
        article = extract(wall, URL)
        assert (article.kind, article.body) == ("blocked", "")
    assert extract(page(f"{notice}<h1>{TITLE}</h1>{paragraphs()}"), URL).body == BODY


def test_an_article_that_speaks_to_the_reader_is_no_part_of_a_notice_before_it():
    advice = [f"You should know this. {text}" for text in PARAGRAPHS]
    html = page(f"<p>We use cookies on this site.</p><button>OK</button><h1>{TITLE}</h1>{paragraphs(advice)}")
    assert extract(html, URL).body == "\n\n".join(advice)
