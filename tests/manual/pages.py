"""The manual, read from its Markdown."""

import re
import shlex
from itertools import groupby
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]


class Page:
    def __init__(self, path):
        self.path, self.name, self.text = path, path.name, path.read_text("utf-8")
        self._tokens = MarkdownIt().enable("table").parse(self.text)
        self._inline = [child for token in self._tokens for child in token.children or []]

    def blocks(self, *languages):
        """Each fenced block in these languages, in order, as its language and its code."""
        fences = (token for token in self._tokens if token.type == "fence")
        return [(fence.info, fence.content) for fence in fences if fence.info in languages]

    def spans(self):
        return [token.content for token in self._inline if token.type == "code_inline"]

    def links(self):
        return [target for token in self._inline if (target := token.attrGet("href") or token.attrGet("src"))]

    def anchors(self):
        """As GitHub makes them."""
        pairs = zip(self._tokens, self._tokens[1:], strict=False)
        headings = (text.content for token, text in pairs if token.type == "heading_open")
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


PAGES = [Page(path) for path in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])]


def lines(script):
    """The commands of a shell script, each on one line, without comments."""
    bare = (re.sub(r"(^|\s)#.*", "", line).strip() for line in script.replace("\\\n", " ").splitlines())
    return [line for line in bare if line]


def commands(line):
    """The words of each command in a pipeline or list, and of each that it substitutes."""
    for text in (line, *re.findall(r"\$\((.*?)\)", line)):
        for is_joint, words in groupby(shlex.split(text), {"|", "&&", ">"}.__contains__):
            if not is_joint:
                yield list(words)
