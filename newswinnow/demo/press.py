"""What the invented outlets have published by a given moment."""

import random
import re
import tomllib
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

_SCRIPT = tomllib.loads(Path(__file__).with_name("outlets.toml").read_text("utf-8"))
_FORECASTER = "weather"
_FORECAST_EVERY = timedelta(seconds=40)
_FORECASTS_KEPT = 50
_WATERS = ("Norhaven Sound", "Calder Bay", "the Westmere Banks", "the outer islands", "the North Channel")
_WINDS = ("north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west")
_SKIES = ("showers", "drizzle", "long clear spells", "patches of fog", "steady rain", "high cloud")


@dataclass(frozen=True, slots=True)
class Outlet:
    key: str
    name: str
    list: str
    language: str = "en"
    role: str = "ordinary"


@dataclass(frozen=True, slots=True)
class Publication:
    """One text at one outlet. With a `claim` and a `rating` it is a fact-check."""

    published: datetime
    title: str
    text: str
    edited: str | None = None
    taken_down: bool = False
    claim: str | None = None
    rating: str | None = None

    @property
    def path(self) -> str:
        return "/news/" + "-".join(re.findall("[a-z0-9]+", self.title.lower()))


OUTLETS = [Outlet(key, **fields) for key, fields in _SCRIPT["outlets"].items()]


def publications(outlet: Outlet, started: datetime, moment: datetime) -> list[Publication]:
    """Return what the outlet has published by `moment`, in a demo that began at `started`."""
    if outlet.key == _FORECASTER:  # so that articles keep arriving after the written ones have run out
        latest = (moment - started) // _FORECAST_EVERY
        numbers = range(max(latest - _FORECASTS_KEPT, 0), latest + 1)
        return [_forecast(number, started + number * _FORECAST_EVERY) for number in numbers]
    written = (_written(each, outlet, started) for each in _SCRIPT["articles"] if outlet.key in each["at"])
    return [publication for publication in written if publication.published <= moment]


def _written(article: dict[str, Any], outlet: Outlet, started: datetime) -> Publication:
    fields = {name: value for name, value in article.items() if name != "at"}
    return Publication(started + timedelta(minutes=article["at"][outlet.key]), **fields)


def _forecast(number: int, published: datetime) -> Publication:
    chance = random.Random(number)
    paragraphs = [
        f"For {waters}, forecasters expect {chance.choice(_SKIES)} and a {chance.choice(_WINDS)} wind of "
        f"{chance.randint(5, 35)} knots, turning {chance.choice(_WINDS)} with {chance.choice(_SKIES)} later. "
        f"Waves will reach {chance.randint(5, 40) / 10} metres, and the air {chance.randint(2, 14)} degrees."
        for waters in chance.sample(_WATERS, 4)
    ]
    return Publication(published, f"Shipping forecast, bulletin {number + 1}", "\n\n".join(paragraphs))
