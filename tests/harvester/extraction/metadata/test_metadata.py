import pytest

from harvester.extraction import extract
from tests.support.pages import PARAGRAPHS, TITLE, URL, article_page, json_ld, page, paragraphs

GERMAN = (
    "Der Streik der Fährleute ist am Dienstag zu Ende gegangen, nachdem sich die Gewerkschaft und die"
    " Hafenbehörde auf höhere Löhne geeinigt hatten."
)


@pytest.mark.parametrize(
    "html",
    [
        article_page(),
        page(paragraphs()),
        page(f"<h1><a href='/'>The news of the islands</a></h1><h2>{TITLE}</h2>{paragraphs()}"),
        page(
            f"<h1>Example News</h1><div>{TITLE}</div>{paragraphs()}",
            "<meta property='og:site_name' content='Example News'>",
        ),
        page(f"<h1><span>Transport</span> {TITLE}</h1>{paragraphs()}", json_ld()),
        article_page("<meta property='og:title' content='You will not believe how this strike ended'>"),
        f"<svg><title>Logo</title></svg><h1>{TITLE}</h1>{paragraphs()}",
    ],
    ids=len,
)
def test_the_title_is_the_headline_alone(html):
    assert extract(html, URL).title == TITLE


def test_a_page_without_a_title_has_none():
    assert extract(paragraphs()).title is None


@pytest.mark.parametrize(
    "html",
    [
        article_page(json_ld(author=[{"@type": "Person", "name": "Test Author"}, {"name": "Other Person"}])),
        article_page(json_ld(author="By Test Author and Other Person")),
        article_page(
            json_ld(author=[{"@id": "#a"}, "Other Person"])
            + '<script type="application/ld+json">{"@graph": [{"@id": "#a", "name": "Test Author"}]}</script>'
        ),
        article_page("<meta name='author' content='Test Author, Other Person, Science Editor'>"),
        article_page(byline="<p>By Test Author and Other Person March 9, 2024</p>"),
        article_page(byline="<p>Von Test Author und Other Person | Politik</p>"),
        article_page(
            byline="<p><a rel='author' href='/a'>Test Author</a> <a href='/author/b'>Other Person</a></p>"
        ),
        article_page(byline="<div class='byline'>Test Author &amp; Other Person</div>"),
        article_page(
            json_ld(author="Example", publisher={"name": "Example"}), "<p>By Test Author, Other Person</p>"
        ),
    ],
    ids=len,
)
def test_authors(html):
    assert extract(html, URL).authors == ("Test Author", "Other Person")


@pytest.mark.parametrize(
    "html",
    [
        article_page(),
        article_page("<meta property='article:author' content='https://social.example.org/example'>"),
        article_page(json_ld(author={"name": ""}, publisher={"name": "Example News"})),
        article_page(text=paragraphs(["By the time help came, the boat had sunk.", *PARAGRAPHS])),
        article_page(text=paragraphs(["By Monday, Harbour Road was empty.", *PARAGRAPHS])),
        article_page(byline="<figure><img src=a.jpg><figcaption>By Test Photographer</figcaption></figure>"),
        article_page(after="<div class='comments'><p class='author'>Test Reader</p></div>"),
        article_page(after="<article><a href='/b'>Another story</a><p>By Test Author</p></article>"),
        article_page(after="<aside><a rel='author' href='/a'>Test Author</a></aside>"),
    ],
    ids=len,
)
def test_no_author_is_invented(html):
    assert extract(html, URL).authors == ()


@pytest.mark.parametrize("declared", ["de", "en", ""])
def test_the_language_is_that_of_the_text(declared):
    assert extract(page(f"<p>{GERMAN}</p>", lang=declared)).language == "de"


@pytest.mark.parametrize(("declared", "language"), [("es-MX", "es"), ("pt-BR", "pt")])
def test_the_declaration_settles_a_very_short_text(declared, language):
    assert extract(f"<html lang='{declared}'><p>Porto de Vigo</p>").language == language


def test_a_page_without_words_has_no_language():
    assert extract("<html lang='en'><p>12 345</p>").language is None


@pytest.mark.parametrize(
    ("head", "image"),
    [
        ("<meta property='og:image' content='/boat.jpg'>", "https://news.example.com/boat.jpg"),
        (json_ld(image=[{"url": "https://cdn.example.org/boat.jpg"}]), "https://cdn.example.org/boat.jpg"),
        ("<meta property='og:image' content='javascript:alert(1)'>", None),
        ("", None),
    ],
    ids=["meta", "json-ld", "script", "none"],
)
def test_the_lead_image(head, image):
    assert extract(article_page(head), URL).image == image
