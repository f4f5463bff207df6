"""`newswinnow` with extraction and scoring taken out, so that a benchmark sees only the rest."""

import re

import harvester.fetching.responses
import newswinnow.pipeline.engines
from detector import Status, Verdict
from harvester import Article, PageKind
from newswinnow.cli import main


def _paragraphs(html: bytes, url: str, **_: object) -> Article:
    body = "\n\n".join(re.findall("<p>(.*?)</p>", html.decode()))
    return Article(url, PageKind.ARTICLE, title=url, body=body, language="en")


class _Detector:
    version = "none"

    def use_calibrations(self, _calibrations: object) -> None:
        """It has no threshold to move."""

    def score(self, texts: list[str]) -> list[Verdict]:
        return [Verdict(Status.SCORED, self.version, 0.1, False, "any", {"any": 1.0}) for _ in texts]


if __name__ == "__main__":
    harvester.fetching.responses.extract = _paragraphs
    newswinnow.pipeline.engines.load_detector = lambda settings: _Detector()
    main()
