"""Pieces of made-up news pages."""

import json

URL = "https://news.example.com/world/ferry-strike-ends-after-talks"
TITLE = "Ferry strike ends after a night of talks"
PARAGRAPHS = [
    "The ferry strike ended on Tuesday morning, after the union and the port authority agreed on a pay rise"
    " of four percent over two years.",
    "Boats to the outer islands will sail again from noon, and the company expects to clear the queue of"
    " waiting lorries by the weekend.",
    "Shopkeepers on the islands had warned that fresh food would run out within days, and two schools had"
    " already closed for want of heating oil.",
    "The agreement must still be approved by the members of the union, who will vote by post over the next"
    " three weeks.",
    "The minister of transport thanked both sides and promised a review of the subsidy that keeps the winter"
    " timetable running.",
    "It was the longest stoppage in the history of the port, and the first since the routes were put out to"
    " tender nine years ago.",
]
BODY = "\n\n".join(PARAGRAPHS)
MENU = "".join(f'<li><a href="/{name}">{name}</a></li>' for name in ("World", "Sport", "Culture", "Weather"))


def paragraphs(texts=PARAGRAPHS):
    return "".join(f"<p>{text}</p>" for text in texts)


def json_ld(**properties):
    thing = {"@context": "https://schema.org", "@type": "NewsArticle", "headline": TITLE} | properties
    return f'<script type="application/ld+json">{json.dumps(thing)}</script>'


def headlines(count=20):
    links = (
        f'<a href="/story-{n}">Council approves plan number {n} for the harbour</a>' for n in range(count)
    )
    return "<ul>" + "".join(f"<li>{link}</li>" for link in links) + "</ul>"


def teasers(count=20, tag="div"):
    return "".join(
        f'<{tag}><h2><a href="/story-{n}">Council approves plan number {n} for the harbour</a></h2>'
        f"<p>Councillors voted on Monday for plan number {n}, which would deepen the harbour and add a second"
        f" berth for the winter ferries.</p></{tag}>"
        for n in range(count)
    )


def page(content, head="", title=TITLE, lang="en"):
    """`content` between a site's menu and its footer."""
    return (
        f'<!doctype html><html lang="{lang}"><head><title>{title} | Example News</title>{head}</head><body>'
        f"<header><ul>{MENU}</ul></header>{content}<footer>© 2024 Example News</footer></body></html>"
    )


def article_page(head="", byline="", text=None, after=""):
    """A page with one article."""
    return page(f"<article><h1>{TITLE}</h1>{byline}<div>{text or paragraphs()}</div></article>{after}", head)
