import pytest

from harvester.extraction import extract
from tests.support.pages import BODY, PARAGRAPHS, TITLE, URL, article_page, page, paragraphs

UNRELATED = [
    f"Dancers in costume number {n} parade through the old town during the carnival, before a record crowd."
    for n in range(14)
]
FIGURE = "<figure><img src='/a.jpg'><figcaption>{}</figcaption></figure>"
SLIDES = {
    "figures": ("<div>{}</div>", FIGURE),
    "named": ("<div class='photo-gallery'>{}</div>", "<div><img src='/a.jpg'><p>{}</p></div>"),
    "list": (
        "<ul class='slides'>{}</ul>",
        "<li><img src='/a.jpg'><span>1 / 5</span><div class='caption'>{}</div></li>",
    ),
    "hidden": ("<div id='slideshow'>{}</div>", "<div style='display:none'><img src='/a.jpg'><p>{}</p></div>"),
    "swiper": ("<div class='swiper'>{}</div>", "<div class='swiper-slide'><img src='/a.jpg'><p>{}</p></div>"),
}
shapes = pytest.mark.parametrize(("box", "slide"), SLIDES.values(), ids=SLIDES)


def gallery(box, slide, captions):
    return box.format("".join(map(slide.format, captions)))


@shapes
@pytest.mark.parametrize("opening", [0, 1])
def test_a_slideshows_captions_are_its_body(box, slide, opening):
    introduction = f"<div class='gallery-body'>{paragraphs(PARAGRAPHS[:opening])}</div>"
    slides = gallery(box, slide, PARAGRAPHS[opening:])
    article = extract(page(f"<article><h1>{TITLE}</h1>{introduction}{slides}</article>"), URL)
    assert (article.kind, article.body.replace("1 / 5\n\n", "")) == ("article", BODY)


def test_captions_that_stand_beside_the_introduction_are_the_body_too():
    slides = "".join(map(FIGURE.format, PARAGRAPHS[1:]))
    html = page(f"<article><h1>{TITLE}</h1><p>{PARAGRAPHS[0]}</p>{slides}</article>")
    assert extract(html, URL).body == BODY


@shapes
def test_captions_on_the_headlines_subject_follow_a_long_introduction(box, slide):
    captions = [
        f"Picture {n} shows the ferry strike during the night of talks at the port." for n in range(9)
    ]
    text = paragraphs(PARAGRAPHS[:3]) + gallery(box, slide, captions)
    assert extract(article_page(text=text), URL).body.split("\n\n") == PARAGRAPHS[:3] + captions


@shapes
@pytest.mark.parametrize("heading", ["", "<h3>Gallery: the carnival</h3>"])
def test_an_unrelated_gallery_is_left_out(box, slide, heading):
    inset = f"<div>{heading}{gallery(box, slide, UNRELATED)}</div>"
    text = paragraphs(PARAGRAPHS[:3]) + inset + paragraphs(PARAGRAPHS[3:])
    assert extract(article_page(text=text), URL).body == BODY
