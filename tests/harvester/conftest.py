import pytest

from harvester import Options
from tests.support.sites import LOOPBACK, Site


@pytest.fixture
def site():
    with Site() as site:
        yield site


@pytest.fixture
def other_site():
    with Site("127.0.0.2", name="Another Outlet") as site:
        yield site


@pytest.fixture
def third_site():
    with Site("127.0.0.3", name="A Third Outlet") as site:
        yield site


@pytest.fixture
def make_harvester():
    from harvester import Harvester

    made = []

    def make(ledger=None, **options):
        made.append(Harvester(Options(**{"allow_networks": LOOPBACK, "crawl_delay": 0, **options}), ledger))
        return made[-1]

    yield make
    for harvester in made:
        harvester.close()


@pytest.fixture
def harvester(make_harvester):
    return make_harvester()
