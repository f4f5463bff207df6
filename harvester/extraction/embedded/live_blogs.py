"""A live blog's updates, which its JSON-LD often lists in full while the page shows few or none."""

from html import escape

from harvester.extraction.body.content import MAX_BODY_CHARACTERS, BodyContent
from harvester.extraction.embedded.rich_text import as_html
from harvester.extraction.markup.text import letters, tidy
from harvester.extraction.metadata.declared import Declared, listed

_MOST_UPDATES = 500
_SAMPLE = 30  # the letters by which an update is known on the page


def with_all_updates(shown: BodyContent, declared: Declared) -> BodyContent:
    """Return the body that the page shows, followed by the updates that it does not show."""
    updates = [
        u for thing in declared.things for u in listed(thing.get("liveBlogUpdate")) if isinstance(u, dict)
    ]
    if not updates:
        return shown
    known = letters(shown.text[:MAX_BODY_CHARACTERS])
    missing: dict[str, str] = {}
    for update in updates[:_MOST_UPDATES]:
        html = as_html(update.get("articleBody") or update.get("text") or update.get("description"))
        text = letters(BodyContent.of_markup(html).text)
        if text and not _is_in(text, known):
            heading = tidy(update.get("headline")).removesuffix("...")
            is_own = letters(heading) not in text and heading != tidy(declared.linked("headline"))
            missing[text] = f"<h2>{escape(heading)}</h2>{html}" if is_own else html
    return BodyContent(shown.blocks + BodyContent.of_markup("".join(missing.values())).blocks)


def _is_in(text: str, known: str) -> bool:
    """Return whether most of an update's start, middle and end are known. The page may set it otherwise."""
    last = max(len(text) - _SAMPLE, 0)
    return sum(text[start : start + _SAMPLE] in known for start in (0, last // 2, last)) >= 2
