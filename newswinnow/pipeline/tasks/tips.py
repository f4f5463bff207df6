"""A reader's tip: a harvest worker fetches its page, and a detect worker examines its text."""

from collections.abc import Callable
from dataclasses import asdict

from detector import Status, Verdict
from detector.claims import NewsText
from harvester.article import PageKind
from harvester.errors import Closed
from newswinnow.errors import Unavailable
from newswinnow.factchecks.matching.examining import examine
from newswinnow.jobs.store.calls import Message
from newswinnow.pipeline.events import JobKind
from newswinnow.pipeline.tasks.answering import AnsweringTask
from newswinnow.reviews.tips import save_page
from newswinnow.settings import Settings, explain


class TipFetching(AnsweringTask):
    kind = JobKind.FETCH_TIP

    @classmethod
    def slots(cls, settings: Settings) -> int:
        return 4

    def answer(self, question: Message, is_awaited: Callable[[], bool]) -> Message:
        try:
            page = self.engines.harvester.fetch(question["url"])
        except Closed as error:
            raise Unavailable("The harvest worker is stopping; try again in a moment.") from error
        if not page.article:
            assert page.problem
            return {"problem": explain(page.problem)}
        if "saved_by" in question:
            return {"article_id": save_page(self.database, question["url"], page, question["saved_by"])}
        return {name: getattr(page.article, name) for name in ("kind", "title", "body", "language")}


class TipExamining(AnsweringTask):
    """Does what it can: without the matcher there is still a verdict, and the other way round."""

    kind = JobKind.LOOK_UP

    def answer(self, question: Message, is_awaited: Callable[[], bool]) -> Message:
        text = NewsText(**question["text"])
        found: Message = {"verdict": None, "matches": [], "similar": [], "compared": False, "notes": []}
        steps = (lambda: self._score(text, question["kind"]), lambda: self._examine(text))
        for step in steps:
            try:
                found |= step() if is_awaited() else {}
            except Unavailable as error:
                found["notes"].append(str(error))
        if len(found["notes"]) == len(steps):
            raise Unavailable(" ".join(found["notes"]))
        return found

    def _score(self, text: NewsText, kind: str) -> Message:
        detector = self.engines.detector
        [verdict] = (
            detector.score([text.body])
            if kind == PageKind.ARTICLE
            else [Verdict(Status.PARTIAL, detector.version)]
        )
        return {"verdict": asdict(verdict)}

    def _examine(self, text: NewsText) -> Message:
        return examine(self.engines.matching, self.installation.index, text)
