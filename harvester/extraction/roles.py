"""What an element is for, judged by its tag and the names that its author gave it."""

import re
from enum import IntFlag
from functools import lru_cache

from selectolax.lexbor import LexborNode

STORY, EXTRA, FOREIGN, HIDDEN = 1, 2, 4, 8

_STORY = re.compile(
    r"(?:article|story|entry|post|news|blog|artikel)-?(?:body|content|text)|(?:body|content)-?(?:text|copy|body)|rich-?text"
)
_FOREIGN = re.compile(
    r"comment(?!ary|aire-ed)|kommentar|disqus|cookie|consent|gdpr|footer|sidebar|related|recommend|outbrain|taboola"
    r"|popular|trending|most-?(?:read|viewed)|\b(?:modal|popup|dialog|respond|replies|rail|menu)\b"
)
_EXTRA = re.compile(
    r"caption|credit|copyright|newsletter|subscri|sign-?up|shar(?:e|ing)|social|promo|advert|sponsor|breadcrumb"
    r"|byline|author|teaser|read-?(?:more|also|next)|see-?also|gallery|slideshow|carousel|toolbar|pagina|disclaimer|disclosure"
    r"|donat|banner|timestamp|navigation|table-of-contents"
    r"|\b(?:ads?|tags|meta|date|bio|cta|toc|nav|widget|player|video|photo|image|more|print|login|poll|rating|btn|button|header)\b"
)
_HIDDEN = re.compile(r"^(?:hidden|hide|d-none|sr-only|visually-?hidden|screen-reader-text|print-only)$")
# A state or a topic of the story, not a role: "has-sidebar", "tag-social-media", "md:hidden".
_NO_ROLE = re.compile(r"^(?:tag|category|topic|format|type)-|\b(?:has|with|no|not|is|without)-|[:\[]")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|[_\d]+")
_TAGS = {
    "aside": FOREIGN, "footer": FOREIGN, "dialog": FOREIGN, "menu": FOREIGN,
    "figcaption": EXTRA, "figure": EXTRA, "form": EXTRA, "header": EXTRA, "address": EXTRA,
}
_LONGEST_NAMES = 300


def role_of(node: LexborNode, tag: str) -> int:
    attributes = node.attributes
    role = _TAGS.get(tag, 0)
    if not attributes:
        return role
    for key in ("class", "id", "itemprop", "role", "data-testid", "data-component"):
        if (names := attributes.get(key)) and not (key == "id" and tag in ("h2", "h3", "h4")):
            role |= _role_of_names(names[:_LONGEST_NAMES])
    if "hidden" in attributes or "display:none" in (attributes.get("style") or "").replace(" ", ""):
        role |= HIDDEN
    return role


@lru_cache(maxsize=8192)
def _role_of_names(names: str) -> int:
    role = 0
    for name in names.split():
        role |= _role_of_name(name)
    return role & ~HIDDEN if ":" in names or "-block" in names else role


@lru_cache(maxsize=16384)
def _role_of_name(name: str) -> int:
    name = _HUMP.sub("-", name).lower()
    if _NO_ROLE.search(name):
        return 0
    if _FOREIGN.search(name):
        return FOREIGN
    if _EXTRA.search(name):
        return EXTRA
    if _HIDDEN.search(name):
        return HIDDEN
    return STORY if _STORY.search(name) else 0
