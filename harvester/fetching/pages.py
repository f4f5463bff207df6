"""From an address to the article there, or to the reason why there is none."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime

from harvester.article import Article, PageKind
from harvester.discovery.links import read_links
from harvester.discovery.scope import is_wanted, matches, ruled_out
from harvester.extraction import PageTooDeep, PageTooLarge, extract
from harvester.fetching.client import Client
from harvester.fetching.failure import Failure
from harvester.fetching.reply import Reply
from harvester.options import Render, Source
from harvester.results import FetchedPage, Link, Outcome, Problem, ServedResponse
from harvester.urls import clean_url, host_of, site_of

_WITH_TEXT = (PageKind.ARTICLE, PageKind.PARTIAL)
_STANDFIRST = 300  # characters


def fetch(client: Client, url: str, source: Source | None) -> FetchedPage:
    served = url
    responses: tuple[ServedResponse, ...] = ()
    try:
        if source and not is_wanted(url, source):
            raise _excluded(url)
        reply = client.follow(url)
        responses = (reply.served,)
        reply.check()
        served = clean_url(reply.url)
        if source:
            _check_destination(url, served, source)
        if not reply.is_html:
            raise Failure(Outcome.NOT_HTML, f"{served} is not a web page.")
        return replace(_read(client, reply, source or Source(served)), responses=responses)
    except Failure as failure:
        return FetchedPage(served, problem=failure.problem, responses=responses)


def extract_reply(reply: Reply, body_selector: str | None = None) -> Article:
    with page_limits(reply.url):
        return extract(
            reply.body,
            clean_url(reply.url),
            content_type=reply.content_type,
            body_selector=body_selector,
            fetched=datetime.now(UTC),
        )


@contextmanager
def page_limits(url: str) -> Iterator[None]:
    """Turn the parser's refusals into failures."""
    try:
        yield
    except (PageTooLarge, PageTooDeep) as error:
        outcome = Outcome.TOO_DEEP if isinstance(error, PageTooDeep) else Outcome.TOO_LARGE
        raise Failure(outcome, str(error).replace("The page", url, 1)) from None


def blocked(url: str) -> Failure:
    return Failure(Outcome.BLOCKED, f"{url} shows a consent wall or a bot check in place of the page.")


def _read(client: Client, reply: Reply, source: Source) -> FetchedPage:
    served = clean_url(reply.url)
    if source.render is Render.ALWAYS:
        reply = client.render(reply)
    article = extract_reply(reply, source.body_selector)
    if source.render is Render.AUTO and client.can_render and _may_be_shell(article, reply):
        reply = client.render(reply)
        rendered = extract_reply(reply, source.body_selector)
        if rendered.kind in _WITH_TEXT or article.kind not in _WITH_TEXT:
            article = rendered
    if article.kind in _WITH_TEXT:
        return FetchedPage(served, article)
    if article.kind is PageKind.BLOCKED:
        raise blocked(served)
    sites = {site_of(served)}
    links = tuple(Link(url, ruled_out=ruled_out(url, source, sites)) for url in read_links(reply).articles)
    return FetchedPage(served, problem=Problem(Outcome.LISTING, f"{served} holds no article."), links=links)


def _may_be_shell(article: Article, reply: Reply) -> bool:
    """A page that scripts fill often comes with its headline and a standfirst or a caption."""
    is_thin = len(article.body) < _STANDFIRST and b"<script" in reply.body
    return article.kind not in _WITH_TEXT or (article.kind is PageKind.ARTICLE and is_thin)


def _check_destination(asked: str, served: str, source: Source) -> None:
    """Discovery vouched for the site of `asked`, which for a feed service is not the source's own."""
    if site_of(served) not in (site_of(asked), site_of(source.url)):
        raise Failure(Outcome.OFF_SITE, f"{asked} redirects to another site, {host_of(served)}.")
    if matches(served, source.exclude):
        raise _excluded(served)


def _excluded(url: str) -> Failure:
    return Failure(Outcome.EXCLUDED, f"The source's patterns leave out {url}.")
