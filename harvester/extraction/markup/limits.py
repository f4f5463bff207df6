"""The limits on a page's size and shape.

An HTML parser takes quadratic time over deep nesting and over many names. It copies each unclosed
formatting element into every later paragraph, and a text each time that it joins another piece to it.
So the markup is measured before it is parsed.
"""

import re

from harvester.errors import HarvesterError

MAX_PAGE_BYTES = 10 * 1024 * 1024
MAX_DEPTH = 1000
MAX_TAGS = 500_000
MAX_NAMES = 5000
_MAX_COPIED_BYTES = 100 * 1024 * 1024
_MAX_JOINED_BYTES = 500 * 1024 * 1024
_ELEMENT_BYTES = 200
_FEW_JOINS = 30

# Under these sizes the parser is quick at any depth and with any names, and most pages are spared the scan.
_MANY_TAGS, _MANY_BYTES = 8000, 1024 * 1024

_ATTRIBUTES = rb"""(?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+'|[^\s>]*+))*+"""
_RAW_TEXT = rb"(?:script|style|textarea|title|xmp|iframe|noembed|noframes)"
_TAG = re.compile(
    rb"<(?:!--(?:-?>|.*?(?:--!?>|\Z))|%s[\s>](?:[^<]++|<(?!/%s))*+"
    rb"|(/?[a-z][^\s/>]*+)(%s))" % (_RAW_TEXT, _RAW_TEXT, _ATTRIBUTES),
    re.DOTALL,
)
_FORMATTING = b"b big code em font i nobr s small strike strong tt u".split()
_FORMATTING_NAME = rb"(?i:%s)(?=[\s/>])" % b"|".join(_FORMATTING)
# The tags that can be costly even on a small page. A second <body> adds its attributes to the first's.
_COSTLY_TAG = re.compile(
    rb"<(?=[a-zA-Z])((?=[bcefinstuBCEFINSTU])%s%s|.(?:[^>]{2000}|ody|tml|ODY|TML)[^>]*+)"
    % (_FORMATTING_NAME, _ATTRIBUTES)
)
# Text is joined across a tag that the parser ignores or puts elsewhere, and in a table across any tag.
_JOINING_TAG = re.compile(
    rb"<(?=[!/bcfhtBCFHT])(?:/(?:[^\s/>]{1,30}+[^>]|(?i:body|html))"
    rb"|(?i:!doctype|body|form|head|html|(t(?:able|body|foot|head|[dhr])|caption|col(?:group)?|frame(?:set)?))[\s/>])"
)
_TAG_START = re.compile(rb"<(?!(?i:/title>))")
_VALUE = re.compile(rb"""=\s*+(?:"[^"]*+"|'[^']*+'|\S*+)""")
_NAME = re.compile(rb"[\s/]")

_VOID = frozenset(
    b"area base br col embed hr img input link meta param source track wbr html head body".split()
)
_CLOSES_ITS_LIKE = frozenset(b"a dd dt form li option p td th tr".split())
_TABLE_PARTS = frozenset(b"table tbody td tfoot th thead tr".split())
_SCOPES = frozenset(b"applet marquee object table td template th".split())
_BLOCKS = _TABLE_PARTS | frozenset(
    b"article aside blockquote button center dd div dl dt figure footer form h1 h2 h3 h4 h5 h6 header li"
    b" main nav ol p pre section select ul".split()
)
_LOOK_BACK = 100
_SVG_DEPTH = 10


class PageTooLarge(HarvesterError):
    """The page has more bytes, tags or names than any article needs."""


class PageTooDeep(HarvesterError):
    """The page nests its elements deeper than any article needs."""

    def __init__(self, message: str = f"The page nests elements more than {MAX_DEPTH:,} deep.") -> None:
        super().__init__(message)


def check_size(html: bytes | str) -> None:
    if len(html) > MAX_PAGE_BYTES:
        raise PageTooLarge(f"The page is larger than {MAX_PAGE_BYTES >> 20} MB.")


def count_tags(markup: bytes) -> int:
    """Return the most tags that the markup can hold, or refuse the page."""
    tag_count = markup.count(b"<")
    if tag_count > MAX_TAGS:
        raise PageTooLarge(f"The page has more than {MAX_TAGS:,} tags.")
    return tag_count


def tamed(markup: bytes, tag_count: int) -> bytes:
    """Return UTF-8 markup that the parser can read in linear time and memory, or refuse the page."""
    if tag_count > _MANY_TAGS or len(markup) > _MANY_BYTES:
        all_tags = _TAG.findall(markup.lower())
        _check_nesting(all_tags)
        tags = {b" ".join(tag) for tag in set(all_tags)}
    else:
        tags = set(_COSTLY_TAG.findall(markup))
    _check_names(tags)
    room = _MAX_COPIED_BYTES // max(tag_count, 1)
    if _most_copied(tags) > room:
        # Formatting adds nothing to the text, and an empty element in its place is never copied.
        markup = re.sub(rb"<(?:%s|[aA](?=[\s/][^>]{%d}))" % (_FORMATTING_NAME, room), b"<wbr", markup)
    return _unjoined(markup) if tag_count * len(markup) > _MAX_JOINED_BYTES else markup


def _unjoined(markup: bytes) -> bytes:
    """Return the markup with an empty element before each tag, from where too many joins could begin."""
    for count, tag in enumerate(_JOINING_TAG.finditer(markup)):
        if tag[1] or count > _FEW_JOINS:
            rest = markup[tag.start() :]
            if rest.count(b"<") * len(markup) <= _MAX_JOINED_BYTES:
                break
            return markup[: tag.start()] + _TAG_START.sub(b"<wbr/><", rest)
    return markup


def _check_names(tags: set[bytes]) -> None:
    names = _VALUE.sub(b" ", b" ".join(tags)).replace(b"/", b" ").split()
    if len(set(names)) > MAX_NAMES:
        raise PageTooLarge(f"The page has more than {MAX_NAMES:,} different names of tags and attributes.")


def _most_copied(tags: set[bytes]) -> int:
    """Return the bytes that one paragraph could inherit: all formatting elements, and one open link."""
    link = formatting = 0
    for tag in tags:
        name = _NAME.split(tag, 1)[0].lower()
        if name == b"a":
            link = max(link, len(tag))
        elif name in _FORMATTING:
            formatting += len(tag) + _ELEMENT_BYTES
    return link + formatting


def _check_nesting(tags: list[tuple[bytes, bytes]]) -> None:
    """Follow the parser's stack of open elements roughly. The true depth is checked on the tree."""
    stack = [b""]
    for name, attributes in tags:
        if name.startswith(b"/"):
            if stack[-1] == name[1:]:
                stack.pop()
            else:
                _close(stack, name[1:], _SCOPES)
        elif attributes.endswith(b"/") and name not in _BLOCKS and b"svg" in [name, *stack[-_SVG_DEPTH:]]:
            continue
        elif name and name not in _VOID:
            if name in _CLOSES_ITS_LIKE:
                _close(stack, name, _SCOPES | {b"ul", b"ol", b"dl"})
            stack.append(name)
            if len(stack) > 2 * MAX_DEPTH:
                raise PageTooDeep


def _close(stack: list[bytes], name: bytes, fences: frozenset[bytes]) -> None:
    """Close the innermost open `name` and all inside it, unless the parser would not reach it."""
    recent = stack[: -_LOOK_BACK - 1 : -1]
    if name in recent:
        inside = recent[: recent.index(name)]
        is_fenced = b"table" in inside if name in _TABLE_PARTS else not fences.isdisjoint(inside)
        if not is_fenced and (name in _BLOCKS or _BLOCKS.isdisjoint(inside)):
            del stack[-len(inside) - 1 :]
