"""What runs for each article costs no more beside many fact-checks, or a claim's many earlier repeats."""

from sqlalchemy import insert, select

from newswinnow.alerts import destinations, searches
from newswinnow.pipeline.events import JobKind
from newswinnow.storage import tables
from tests.support.desk import Webhook, add_user
from tests.support.installation import add_article, work_off
from tests.support.spread import add_claim, add_match
from tests.support.steps import counted_steps

EARLIER = range(100, 2100)


def test_a_batch_that_repeats_a_claim_costs_the_same_in_a_larger_archive(one_machine):
    database, claim = one_machine.database, add_claim(one_machine, "A")
    with Webhook() as hook:
        chat = destinations.add(database, "Chat", hook.url).id
    search = searches.save(one_machine, add_user(one_machine), "Repeats", "debunked:true", chat)
    steps = counted_steps(database)

    def cost(outlet):
        for _ in range(6):
            add_match(one_machine, add_article(one_machine, f"https://{outlet}.example/", score=0.1), claim)
        steps.clear()
        work_off(one_machine, JobKind.STORY, JobKind.INDEX, JobKind.ALERT)
        return len(steps)

    small = cost("post")
    with database.write() as connection:
        for table, distinct in {
            tables.articles: ("id", "key", "story_id"),
            tables.matches: ("article_id",),
            tables.factchecks: ("id", "key"),
        }.items():
            row = connection.execute(select(table)).mappings().first()
            connection.execute(insert(table), [{**row, **dict.fromkeys(distinct, each)} for each in EARLIER])
    assert 0 < cost("herald") < 1.5 * small
    assert searches.count_waiting(database) == {search.id: 2}
