"""Matching articles with fact-checks, and new fact-checks with stored articles."""

from collections.abc import Mapping, Sequence

from newswinnow.factchecks.matching.encoding import CLAIMS_AT_ONCE, encode
from newswinnow.factchecks.matching.look_back import look_back
from newswinnow.factchecks.matching.store import matches
from newswinnow.factchecks.matching.stored_articles import match_articles
from newswinnow.jobs.job import Ending, JobState
from newswinnow.moments import now
from newswinnow.pipeline.events import JobKind
from newswinnow.pipeline.tasks.base import PipelineTask

_SWITCHED_OFF = Ending(JobState.SKIPPED, "Matching is switched off.")


class ArticleMatching(PipelineTask):
    kind = JobKind.MATCH
    batch = 8  # a lookup may have to wait for one batch
    _caught_up = False

    def prepare(self) -> None:
        if self.installation.settings.matching and not self._caught_up:
            self.engines.matching.catch_up()
            self._caught_up = True

    def run(self, subjects: Sequence[int]) -> Mapping[int, Ending]:
        if not self.installation.settings.matching:
            return dict.fromkeys(subjects, _SWITCHED_OFF)
        match_articles(self.engines.matching, subjects)
        return {}


class ClaimMatching(PipelineTask):
    """Runs twice for a new claim: to encode it, and then, from the back of the line, to look back.

    So a large import is all encoded before any article is matched again, and each is matched once.
    """

    kind = JobKind.FACTCHECK
    batch = CLAIMS_AT_ONCE

    def run(self, subjects: Sequence[int]) -> Mapping[int, Ending]:
        with self.database.write() as connection:  # a changed rating counts without the encoder
            matches.reconsider_factchecks(connection, subjects)
        if not self.installation.settings.matching:
            return dict.fromkeys(subjects, _SWITCHED_OFF)
        ready = encode(self.database, lambda: self.engines.matching, subjects)
        if claims := [each for each in ready if each.vector]:
            self.engines.matching.catch_up()
            look_back(self.engines.matching, self.installation.index, claims)
        just_encoded = set(subjects) - {each.factcheck.id for each in ready}
        return dict.fromkeys(just_encoded, Ending(JobState.WAITING, due_at=now()))
