"""Query parameters that a feed changes at each poll, as in `?cb=81723`, while the article stays the same."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from harvester.results import Link
from newswinnow.storage.keys import address_key

_REPEATS = 2  # one may be an article that was posted twice


def learn(read: Sequence[tuple[str, int]]) -> set[str]:
    """Return the parameters that tell no articles apart, given addresses with the article that each gave."""
    spellings: dict[tuple[str, int], list[set[str]]] = defaultdict(list)
    for url, article_id in read:
        page, _, query = url.partition("?")
        spellings[page, article_id].append(set(filter(None, query.split("&"))))
    if sum(len(queries) - 1 for queries in spellings.values()) < _REPEATS:
        return set()
    varying = {
        _name(pair)
        for queries in spellings.values()
        for pair in set.union(*queries) - set.intersection(*queries)
    }
    articles: dict[str, set[int]] = defaultdict(set)
    for url, article_id in read:
        articles[key_without(url, varying)].add(article_id)
    return varying if all(len(ids) == 1 for ids in articles.values()) else set()


def by_key(found: Iterable[Link], busters: Collection[str] = ()) -> dict[str, Link]:
    """Return the links by their keys. Those that are listed side by side keep what tells them apart."""
    alike: dict[str, list[Link]] = defaultdict(list)
    for link in found:
        alike[key_without(link.url, busters)].append(link)
    keyed: dict[str, Link] = {}
    for key, group in alike.items():
        busted = [link for link in group if busters and address_key(link.url) != key]
        is_one = len({link.item.title if link.item and link.item.title else link.url for link in busted}) <= 1
        for link in group:
            keyed.setdefault(key if is_one else address_key(link.url), link)
    return keyed


def key_without(url: str, busters: Collection[str]) -> str:
    page, _, query = url.partition("?")
    return address_key(f"{page}?{'&'.join(pair for pair in query.split('&') if _name(pair) not in busters)}")


def _name(pair: str) -> str:
    """Return a parameter's name, which is empty for a bare value such as `?81723`."""
    name, equals, _ = pair.partition("=")
    return name if equals else ""
