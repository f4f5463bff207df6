import pytest

from harvester.extraction import extract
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
    teasers,
)

NOTICE = paragraphs(
    [
        "We and our 850 partners store and access information on your device, such as cookies, and process"
        " personal data for personalised advertising, content measurement and audience research.",
        "With your consent, precise location data may be used by those partners. You may accept or"
        " reject this below, or change your preferences at any time in the privacy settings.",
        "Some processing of your personal data rests on legitimate interest and needs no consent, but you may"
        " object to it in the settings.",
    ]
)
GERMAN_NOTICE = paragraphs(
    ["Wir verwenden Cookies, um Werbung anzuzeigen. Ihre Einwilligung ist freiwillig."]
)
OPENING = paragraphs(PARAGRAPHS[:2])
PAID = json_ld(isAccessibleForFree=False)
CHINESE = "渡轮罢工于周二上午结束，工会与港务局同意在两年内加薪百分之四，前往外岛的船只将从中午起恢复航行。"
LIVE = "".join(
    f"<article><a href='#post-{n}'><time>10:{n}0</time></a><h2>Update {n}</h2><p>{text}</p></article>"
    for n, text in enumerate(PARAGRAPHS)
)


def bare(title, content):
    return f"<html><head><title>{title}</title></head><body>{content}</body></html>"


ARTICLES = {
    "plain": article_page(),
    "hand-written": f"<h1>{TITLE}</h1>{OPENING}",
    "no heading": OPENING,
    "one sentence": bare("Strike", f"<h1>Strike</h1><p>{PARAGRAPHS[0]}</p>"),
    "brief among links": article_page(text=paragraphs(PARAGRAPHS[:1]), after=headlines(40)),
    "brief before teasers": article_page(json_ld(), text=OPENING, after=f"<div>{teasers()}</div>"),
    "chinese brief": bare("渡轮罢工结束", f"<h1>渡轮罢工结束</h1><p>{CHINESE}</p>"),
    "live blog": article_page(text=LIVE),
    "listicle": article_page(
        byline="<p>By Test Author</p>", text=teasers(10).replace('href="/', 'href="//shop.example.org/')
    ),
    "round-up": article_page(json_ld(), text=teasers(10)),
    "whole but marked as paid": article_page(PAID),
    "whole with a paywall's markup": article_page(PAID, text=f"<div class='paywall'>{paragraphs()}</div>"),
    "long with an offer": article_page(
        PAID, text=paragraphs(PARAGRAPHS * 3), after="<p>Subscribe to continue.</p>"
    ),
    "brief with a newsletter": article_page(
        text=OPENING, after="<p>Subscribe to our newsletter for more.</p>"
    ),
    "headline like an error": bare("x", f"<h1>404 homes flooded; missing boat not found</h1>{OPENING}"),
    "headline like a wall": bare("x", f"<h1>Access denied to inspectors at the port</h1>{OPENING}"),
    "noscript beside the story": article_page(
        after="<noscript>Enable JavaScript and cookies to continue</noscript>"
    ),
    "three short lines": article_page(
        text=paragraphs(["The ferries sail again today.", "No date is set for a vote."] * 2)
    ),
    "brief about a trial": article_page(text=OPENING + "<p>The trial is expected to continue on Monday.</p>"),
    "brief about a lost file": bare(
        "x", "<p>Police said that the file was not found, and the search goes on.</p>"
    ),
    "brief with a login to comment": article_page(
        text=OPENING, after="<p>You must be logged in to post a comment.</p>"
    ),
    "about notices": page(
        f"<h1>Cookie banners</h1>{NOTICE}", json_ld(headline="Cookie banners"), "Cookie banners"
    ),
}
PARTIALS = {
    "prompt": article_page(text=OPENING, after="<div><p>Subscribe to continue reading.</p></div>"),
    "prompt in the text": article_page(text=OPENING + "<p>This article is for subscribers only.</p>"),
    "german prompt": article_page(text=OPENING + "<div><a href='/abo'>Jetzt weiterlesen mit Plus</a></div>"),
    "paid, with a wall": article_page(PAID, text=OPENING + "<div class='paywall'></div>"),
    "paid, and nothing more": article_page(PAID, text=OPENING),
    "paid, trailing off": article_page(PAID, text=OPENING + "<p>The shopkeepers had…</p>"),
    "whole only in json-ld": article_page(
        json_ld(isAccessibleForFree="False", articleBody=BODY), text="<p>The ferry…</p>"
    ),
}
LISTINGS = {
    "teasers": page(f"<h1>World</h1>{teasers()}", title="World"),
    "teasers as articles": page(f"<main>{teasers(tag='article')}</main>", title="World"),
    "teasers in one paragraph each": page(
        "".join(f"<p><a href='/{n}'>{TITLE} {n}</a> - {PARAGRAPHS[0]}</p>" for n in range(20)), title="World"
    ),
    "teasers that end in a link": page(
        "".join(f"<h2>{TITLE} {n}</h2><p>{BODY[:99]} <a href='/{n}'>Read more</a></p>" for n in range(20)),
        title="World",
    ),
    "only a caption": page(
        f"<h1>{TITLE}</h1><div class='caption'>{paragraphs(PARAGRAPHS[:1])}</div><div id='story'></div>",
        json_ld(),
    ),
    "teasers under a long heading": page(
        f"<h1>The latest news from around the world</h1>{teasers()}", title="x"
    ),
    "dated teasers": page(
        "<h1>The latest news from around the world</h1>"
        + teasers().replace("</h2>", "</h2><div>By Test Author | 3 May 2024</div>"),
        title="x",
    ),
    "teasers that claim to be a story": page(
        f"<h1>World</h1>{teasers()}", json_ld(headline="World"), "World"
    ),
    "cards that are links": page(
        "".join(f"<a href='/{n}'><h3>{TITLE}</h3><p>{BODY[:150]}</p></a>" for n in range(20))
    ),
    "headlines": page(f"<h1>World</h1>{headlines()}", title="World"),
    "headlines under a blurb": page(f"<h1>World</h1><p>{PARAGRAPHS[0]}</p>{headlines()}", title="World"),
    "teasers beside a notice": page(f"<div>{NOTICE}</div><h1>World</h1>{teasers()}", title="World"),
    "empty": "",
    "image": b"\x89PNG" + bytes(8) + BODY.encode(),
    "pdf": f"%PDF-1.7 {BODY}",
    "javascript shell": page(
        "<div id='root'></div><noscript>You need to enable JavaScript.</noscript>", json_ld()
    ),
    "shell with a message": bare(
        "App", "<p>This site does not work without JavaScript. Please turn it on to go on.</p>"
    ),
    "shell with a footer": bare("News", f"<div id='root'></div><footer><p>{PARAGRAPHS[0]}</p></footer>"),
    "soft 404": page(f"<h1>Page not found</h1>{OPENING}", title="Page not found"),
    "soft 404 in the text": page(
        "<h1>Oops!</h1><p>Sorry, the page you are looking for does not exist. It may have moved.</p>"
    ),
    "maintenance": bare("Service unavailable", OPENING),
    "json": '{"items": [' + '{"title": "Ferry strike ends after a night of talks"},' * 20 + "]}",
}
BLOCKED = {
    "consent wall": bare(
        "Before you continue", f"<h1>Before you continue</h1>{NOTICE}<button>Accept</button>"
    ),
    "consent wall with the story's metadata": page(f"<h1>{TITLE}</h1><div>{NOTICE}</div>", json_ld()),
    "german consent wall": bare("Hinweis", GERMAN_NOTICE),
    "challenge in noscript": bare("Site", "<noscript>Enable JavaScript and cookies to continue</noscript>"),
    "challenge in the text": bare(
        "Site", "<h1>example.com</h1><p>Please enable JavaScript and cookies to continue</p>"
    ),
    "challenge in the title": bare("Just a moment...", f"<p>{PARAGRAPHS[0]}</p>"),
    "captcha": page(
        "<h1>One more step</h1><p>Please verify that you are a human to get access to the site.</p>"
    ),
}


@pytest.mark.parametrize(
    ("kind", "html"),
    [
        pytest.param(kind, html, id=f"{kind}: {name}")
        for kind, pages in {
            "article": ARTICLES,
            "partial": PARTIALS,
            "listing": LISTINGS,
            "blocked": BLOCKED,
        }.items()
        for name, html in pages.items()
    ],
)
def test_kind(kind, html):
    assert extract(html, URL).kind == kind


@pytest.mark.parametrize("url", ["https://blog.example.com/", "https://blog.example.com/category/ports/"])
def test_a_front_or_section_page_of_whole_posts_is_a_listing(url):
    posts = "".join(f"<div><h2><a href='/{n}'>{TITLE} {n}</a></h2>{paragraphs()}</div>" for n in range(6))
    assert extract(page(posts), url).kind == "listing"


def test_a_signed_article_is_one_even_at_the_address_of_a_front_page():
    html = article_page(json_ld(author="Test Author"), after=headlines())
    assert extract(html, "https://news.example.com/").kind == "article"


@pytest.mark.parametrize("box", ["<div>{}</div>", "<div class='cookie-banner'>{}</div>", "{}"])
@pytest.mark.parametrize("layout", ["{notice}{story}", "{story}{notice}"])
def test_a_notice_beside_a_shorter_article_is_left_out(box, layout):
    html = page(layout.format(notice=box.format(NOTICE), story=f"<div><h1>{TITLE}</h1>{OPENING}</div>"))
    article = extract(html, URL)
    assert (article.kind, article.body) == ("article", "\n\n".join(PARAGRAPHS[:2]))


def test_a_wall_leaves_no_text_to_score():
    assert extract(BLOCKED["consent wall"], URL).body == ""


@pytest.mark.parametrize(
    "prompt",
    [
        "You've used all your free articles this month.",
        "Become a member to read on.",
        "To continue, please log in or subscribe.",
        "Continue reading this article with a subscription.",
        "Create a free account to read the full story",
        "You must be logged in to view the rest of this content.",
        "Upgrade to paid to read the whole post",
    ],
)
def test_a_prompt_in_other_words_cuts_the_article_and_is_no_part_of_it(prompt):
    article = extract(article_page(text=OPENING + paragraphs([prompt])), URL)
    assert (article.kind, article.body) == ("partial", "\n\n".join(PARAGRAPHS[:2]))


@pytest.mark.parametrize(
    "notice",
    [
        "<p>Cookies help us show you relevant advertising while you read.</p><button>Accept all</button>",
        "<p>To read on you must accept cookies on this device.</p><input type='submit' value='I agree'>",
        "<p>We need your consent to use your device and personal data for advertising. See the settings.</p>",
    ],
)
def test_a_notice_in_other_words_is_a_wall_or_is_left_out(notice):
    notice = f"<div><h2>Your choices</h2>{notice}</div>"
    assert extract(bare("News", notice), URL).kind == "blocked"
    assert extract(bare(TITLE, f"<h1>{TITLE}</h1>{paragraphs()}{notice}"), URL).body == BODY


def test_a_quotation_about_cookies_is_no_notice():
    text = "“We want you to have a choice about cookies and tracking, so we ask for consent,” the firm said."
    assert extract(article_page(text=OPENING + paragraphs([text])), URL).body.endswith(text)


@pytest.mark.parametrize(
    "text",
    [
        "Please wait while we verify your browser. This is automatic, and you will be redirected shortly.",
        "JavaScript and cookies are required to access this site. Please enable them and reload the page.",
        "Your request has been blocked because it looks automated. If this is an error, contact support.",
        "It looks like you are using an ad blocker. Please disable your ad blocker to go on reading.",
    ],
)
def test_a_check_in_other_words_is_blocked(text):
    assert extract(bare("News", f"<p>{text}</p>"), URL).kind == "blocked"
