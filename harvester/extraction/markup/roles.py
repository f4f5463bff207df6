"""What an element is for, judged by its tag and by the names that its author gave it."""

import re
from functools import lru_cache
from itertools import pairwise, product

# Bits of a role, the weakest first. They are plain integers because enum flags are slow to combine.
BODY = 1  # named as the article's text
HIDDEN = 2
EXTRA = 4  # goes with an article without being part of it: a caption, a byline, a share bar
MARGIN = 8  # the page around the article: a sidebar, a footer, other articles
FOREIGN = 16  # prose that is never the body: comments, consent notices
APART = HIDDEN | EXTRA | MARGIN | FOREIGN

_TAGS = dict.fromkeys(("aside", "footer", "dialog", "menu"), MARGIN)
_TAGS |= dict.fromkeys(("figcaption", "figure", "form", "address"), EXTRA)
_STEMS = {
    FOREIGN: re.compile("comment(?!ary)|kommentar|disqus|cookie|consent|gdpr|onetrust|didomi"),
    MARGIN: re.compile("footer|sidebar|related|recommend|outbrain|taboola|popular|trending"),
    EXTRA: re.compile(
        "caption|credit|copyright|newsletter|subscribe|shar(?:e|ing)|social|promo|advert|sponsor|breadcrumb"
        "|byline|author|teaser|gallery|slideshow|carousel|toolbar|pagina|disclaimer|disclosure|donat|banner"
        "|timestamp|navigation|whatsapp|tooltip|rollover|nocontent"
    ),
}
_BODY_TERMS = product(
    ("article", "artikel", "blog", "body", "content", "entry", "news", "post", "story"),
    ("body", "content", "text", "copy"),
)
# Whole words, or two words in a row written as one.
_TERMS = {
    term: role
    for role, terms in {
        FOREIGN: "respond replies",
        MARGIN: "modal popup dialog rail menu ticker complementary contentinfo"
        " mostread mostviewed nextprev prevnext",
        EXTRA: "ad ads tags meta date bio cta toc nav widget player video photo image more print login"
        " poll rating btn button signup readmore readalso readnext seealso infobox factbox ofcontents",
        BODY: " ".join(["richtext", *map("".join, _BODY_TERMS)]),
    }.items()
    for term in terms.split()
}
_HIDING = {"hidden", "hide", "d-none", "sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text"}
# Names of a state or a topic, not of a role: "has-sidebar", "tag-social-media".
_STATES = frozenset({"has", "is", "no", "not", "with", "without"})
_TOPICS = ("tag-", "category-", "topic-", "format-", "type-")
# A page builder that calls everything a widget.
_WRAPPERS = {
    f"elementor-widget{part}" for part in ("", "-container", "-wrap", "-text-editor", "-theme-post-content")
}
# The letters that follow a digit are those of a hash.
_WORD = re.compile(r"\d[\da-z]*|[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_NAMING = frozenset({"class", "id", "itemprop", "role", "data-testid", "data-component"})
LONGEST_NAMES = 300
_MOST_ID_HYPHENS = 2


def role_of(tag: str, attributes: dict[str, str | None]) -> int:
    """Return the role bits of an element."""
    role = _TAGS.get(tag, 0)
    for key, value in attributes.items():
        if key in _NAMING:
            # The id of a heading or a section is made of its words, whatever they are.
            if value and not (key == "id" and (tag[0] == "h" or value.count("-") > _MOST_ID_HYPHENS)):
                role |= _role_of_names(value[:LONGEST_NAMES])
        elif key == "hidden" or (key == "style" and value and "display:none" in value.replace(" ", "")):
            role |= HIDDEN
    if role & HIDDEN and (attributes.get("id") or "").startswith("S:"):
        return role & ~HIDDEN  # React streams the late parts of a page in hidden boxes, and then shows them
    return role


@lru_cache(maxsize=8192)
def _role_of_names(names: str) -> int:
    role = 0
    for name in names.split():
        role |= _role_of_name(name)
    shown_on_wide_screens = role & HIDDEN and (":" in names or "-block" in names)
    return role & ~HIDDEN if shown_on_wide_screens else role


@lru_cache(maxsize=16384)
def _role_of_name(name: str) -> int:
    if name in _HIDING:
        return HIDDEN
    if ":" in name or "[" in name or name.startswith(_TOPICS) or name in _WRAPPERS:
        return 0
    words = " ".join(_WORD.findall(name)).lower().split()
    if not _STATES.isdisjoint(words):
        return 0
    role = max(map(_role_of_word, words), default=0)
    for first, second in pairwise(words):
        if len(first) > 1:
            role = max(role, _TERMS.get(first + second, 0))
    return role


@lru_cache(maxsize=16384)
def _role_of_word(word: str) -> int:
    return _TERMS.get(word) or next((role for role, stems in _STEMS.items() if stems.search(word)), 0)
