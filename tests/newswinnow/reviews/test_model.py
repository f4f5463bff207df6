"""Two analysts, a crawler and a scorer at random, held against a model that knows what each review was of."""

import itertools
from dataclasses import dataclass, field

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from newswinnow.accounts.edits import Author
from newswinnow.errors import Conflict, StaleWrite
from newswinnow.reviews import actions, undo, upkeep
from newswinnow.reviews.actions import Decision
from newswinnow.reviews.store import action_log
from newswinnow.stories.store import stories
from tests.support.desk import add_user, edit, prose, rescore
from tests.support.installation import add_article, add_source

RUNS = itertools.count()
HEADLINES = ("The dam is safe", "The dam is not safe")
USERS, LABELS, INDEXES = st.integers(0, 1), st.sampled_from(["misleading", "credible"]), st.integers(0, 11)


@dataclass(frozen=True)
class Text:
    """One of a few accounts, whole or cut short."""

    account: int
    is_whole: bool

    def covers(self, other):
        return self.account == other.account and self.is_whole >= other.is_whole


TEXTS = st.builds(Text, st.sampled_from([0, 0, 1]), st.booleans())


@dataclass
class Deed:
    """An action by hand. An undo has a `target`."""

    id: int
    kind: str
    article: int
    label: str | None = None
    read: Text | None = None
    target: "Deed | None" = None
    in_force: bool = True
    joined: set = field(default_factory=set)
    shown: dict = field(default_factory=dict)  # each article's headline and text at the time

    def turn(self, in_force):
        self.in_force = in_force
        if self.target:
            self.target.turn(not in_force)


class Desk(RuleBasedStateMachine):
    """Runs share a database, and each has texts of its own."""

    def __init__(self, installation, users, sources):
        super().__init__()
        self.installation, self.database = installation, installation.database
        self.users, self.sources, self.run = users, sources, next(RUNS)
        self.texts, self.flagged, self.edited, self.deeds = {}, {}, set(), []
        self.headlines, self.first = {}, {}
        self.before_each = []  # the state before each deed since the last change to an article
        with self.database.read() as connection:
            self.seen = [action_log.last_id(connection)] * 2

    def body(self, text):
        return "\n\n".join(
            prose(f"{self.run} {text.account}", 400).split("\n\n")[: 10 if text.is_whole else 6]
        )

    def pick(self, index):
        return list(self.texts)[index % len(self.texts)]

    def state(self):
        """Return, for each article, its story's articles, its label and its story's state."""
        with self.database.read() as connection:
            copies = stories.copies_by_story(
                connection, set(stories.story_ids_of(connection, self.texts).values())
            )
            states = stories.desk_states(connection, copies)
        return {
            copy.id: ({each.id for each in own}, copy.review, states[story_id])
            for story_id, own in copies.items()
            for copy in own
        }

    def shown(self):
        return {article: (self.headlines[article], text) for article, text in self.texts.items()}

    def shown_at(self, deed, article):
        return deed.shown.get(article, self.first[article])

    def in_force(self, kind):
        return [deed for deed in self.deeds if deed.kind == kind and deed.in_force]

    def vouched_for(self, text):
        read, joins = {text}, self.in_force("join")
        for join in joins * len(joins):
            if any(one.covers(other) for one in read for other in join.joined):
                read |= join.joined
        return read

    def changed(self, article):
        upkeep.update_for(self.database, [article])
        self.before_each.clear()

    def attempt(self, kind, article, write, **facts):
        """Return the state before the write and the one after it, or None if it was refused."""
        before = self.state()
        try:
            action = write()
        except Conflict:
            assert self.state() == before
            return None
        self.deeds.append(Deed(action.id, kind, article, shown=self.shown(), **facts))
        self.before_each.append((self.deeds[-1], before))
        return before, self.state()

    @initialize(texts=st.lists(TEXTS, min_size=2, max_size=4))
    def begin(self, texts):
        for text in [Text(0, True), *texts]:
            self.publish(text, flagged=True)

    @rule(text=TEXTS, flagged=st.booleans())
    def publish(self, text, flagged):
        source = self.sources[len(self.texts) % len(self.sources)]
        page = {"title": HEADLINES[0], "body": self.body(text)}
        article = add_article(self.installation, source, score=0.9 if flagged else 0.1, **page)
        self.headlines[article], self.texts[article], self.flagged[article] = HEADLINES[0], text, flagged
        self.first[article] = (HEADLINES[0], text)
        self.changed(article)

    @rule(index=INDEXES, text=TEXTS, flagged=st.booleans())
    def rewrite(self, index, text, flagged):
        article = self.pick(index)
        edit(self.installation, article, body=self.body(text))
        self.texts[article] = text
        self.edited.add(article)
        self.changed(article)
        self.score_again(index, flagged)

    @rule(index=INDEXES, after=st.sampled_from(["review", "dismissal", None]))
    def change_headline(self, index, after):
        """Chance alone would seldom pick an article that is settled."""
        article = self.pick(index)
        if after == "review":
            self.review(0, index, "credible", reloads=True)
        elif after and self.state()[article][2].waiting:
            self.assign_or_dismiss(0, index, None)
        self.headlines[article] = HEADLINES[self.headlines[article] == HEADLINES[0]]
        edit(self.installation, article, title=self.headlines[article])
        self.edited.add(article)
        self.changed(article)

    @rule(index=INDEXES, flagged=st.booleans())
    def score_again(self, index, flagged):
        article = self.pick(index)
        rescore(self.installation, article, 0.9 if flagged else 0.1)
        self.flagged[article] = flagged
        self.changed(article)

    @rule(user=USERS, index=INDEXES, label=LABELS, reloads=st.booleans())
    def review(self, user, index, label, reloads):
        article = self.pick(index)
        if reloads:
            self.seen[user] = max([self.seen[user], *(each.id for each in actions.recent(self.database, 1))])
        author, story = Author(self.users[user], {"last_action": self.seen[user]}), self.state()[article][0]
        if any(deed.id > self.seen[user] and deed.article in story for deed in self.deeds):
            with pytest.raises(StaleWrite):
                actions.decide(self.database, [article], author, Decision(label))
            return
        read = self.texts[article]

        def write():
            return actions.decide(self.database, [article], author, Decision(label))[0]

        states = self.attempt("review", article, write, label=label, read=read)
        assert states or not reloads
        for each, (_, now, desk) in states[1].items() if states else ():
            if each not in story:
                assert now == states[0][each][1]
            elif each == article or (read.covers(self.texts[each]) and each not in self.edited):
                assert (now, desk.waiting) == (label, False)

    @rule(user=USERS, index=INDEXES, assignee=st.none() | USERS)
    def assign_or_dismiss(self, user, index, assignee):
        article, author = self.pick(index), Author(self.users[user])
        decision = Decision(dismiss=True) if assignee is None else Decision(assignee_id=self.users[assignee])
        kind = "dismiss" if decision.dismiss else "assign"
        before, after = self.attempt(
            kind, article, lambda: actions.decide(self.database, [article], author, decision)[0]
        )
        assert after[article][2].waiting is not decision.dismiss
        assert {each: after[each][:2] for each in after} == {each: before[each][:2] for each in before}

    @rule(user=USERS, index=INDEXES)
    def separate(self, user, index):
        article, author = self.pick(index), Author(self.users[user])
        if states := self.attempt(
            "separate", article, lambda: actions.separate(self.database, article, author)
        ):
            assert states[1][article][0] == {article}

    @rule(user=USERS, index=INDEXES, other=INDEXES)
    def join(self, user, index, other):
        pair, author = (self.pick(index), self.pick(other)), Author(self.users[user])
        joined = {self.texts[each] for each in pair}
        if states := self.attempt(
            "join", pair[0], lambda: actions.join(self.database, *pair, author), joined=joined
        ):
            assert pair[1] in states[1][pair[0]][0]

    def take_back(self, user, deed):
        def write():
            undos = undo.take_back(self.database, deed.id, Author(self.users[user]))
            return next(each for each in undos if each.target_id == deed.id)

        if states := self.attempt("undo", deed.article, write, target=deed):
            deed.turn(False)
        return states

    @precondition(lambda self: self.deeds)
    @rule(user=USERS, index=INDEXES)
    def undo_any(self, user, index):
        self.take_back(user, self.deeds[-1 - index % len(self.deeds)])

    @precondition(lambda self: self.before_each)
    @rule(user=USERS, count=st.integers(1, 3))
    def undo_the_last_exactly(self, user, count):
        for _ in self.before_each[-count:]:
            deed, before = self.before_each.pop()
            assert self.take_back(user, deed)[1] == before
            self.before_each.pop()

    @invariant()
    def labels_follow_from_what_was_read(self):
        reviews = {deed.id: deed for deed in self.in_force("review")}
        for article, (story, label, desk) in self.state().items():
            if label:
                review = reviews[desk.review_id]
                assert review.label == label
                assert any(read.covers(self.texts[article]) for read in self.vouched_for(review.read))
                joins = [deed for deed in self.in_force("join") if deed.id > review.id]
                headlines = [self.shown_at(deed, article)[0] for deed in (review, *joins)]
                assert label == "misleading" or self.headlines[article] in headlines
            elif self.flagged[article] and not desk.waiting:
                dismissed = [self.shown_at(deed, article) for deed in self.in_force("dismiss")]
                assert desk.dismissed
                assert any(
                    headline == self.headlines[article] and text.covers(self.texts[article])
                    for headline, text in dismissed
                )
            own = [deed for deed in reviews.values() if deed.article in story - self.edited]
            assert (desk.review_id or 0) >= max((deed.id for deed in own), default=0) or story & self.edited

    @invariant()
    def an_undo_takes_back_only_what_it_names(self):
        with self.database.read() as connection:
            logged = action_log.load(connection, [deed.id for deed in self.deeds])
        assert {each.id: not each.undone for each in logged} == {
            deed.id: deed.in_force for deed in self.deeds
        }


def test_the_desk_keeps_to_the_model(installation):
    users = [add_user(installation, name) for name in ("One", "Two")]
    sources = [add_source(installation, f"https://outlet{number}.example/") for number in range(8)]
    steps = settings(max_examples=8, stateful_step_count=25)
    run_state_machine_as_test(lambda: Desk(installation, users, sources), settings=steps)
