"""The words with which each language writes a date, from Babel's copy of the Unicode CLDR."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, lru_cache

from babel import Locale, UnknownLocaleError
from babel.dates import tokenize_pattern
from babel.localedata import locale_identifiers

_SHORTEST_ABBREVIATION = 3
_LIKENESS = 0.8  # of an inflected or respelled month to its name
_ENDING = re.compile(r"MMM'?([^\W\dM]\w*)")
_TAG = re.compile(r"[a-z]{2,3}(?:_[a-z]{4})?(?:_[a-z]{2})?(?![a-z])")
# Keyboards for Arabic and Persian, and capitals in Turkish, do not keep these letters apart.
_SAME_LETTERS = str.maketrans("يكı", "یکi")


def words_of(text: str) -> list[str]:
    """Return the text's words in lower case and without accents. A vowel sign is part of its word."""
    plain = unicodedata.normalize("NFKD", text.casefold()).translate(_SAME_LETTERS)
    kept = (c if unicodedata.category(c)[0] in "LM" else " " for c in plain if not unicodedata.combining(c))
    return "".join(kept).split()


def folded(text: str) -> str:
    return "".join(words_of(text))


class MonthNames:
    """The months of one calendar, by name. A name that two months share belongs to neither."""

    def __init__(self, names: Iterable[tuple[str, int]]) -> None:
        months = defaultdict(set)
        for name, month in names:
            months[folded(name)].add(month)
        self._months = dict(months)

    def exactly(self, word: str) -> int | None:
        return _only(self._months.get(word, set()))

    def shortened(self, word: str) -> int | None:
        """Return the month of which `word` is the name, or an abbreviation such as "Sept"."""
        if word in self._months or len(word) < _SHORTEST_ABBREVIATION:
            return self.exactly(word)
        return _only({m for name, months in self._months.items() if name.startswith(word) for m in months})

    def roughly(self, word: str) -> int | None:
        """Return the month of which `word` is the name, also in another case or spelling."""
        if (month := self.shortened(word)) or len(word) <= _SHORTEST_ABBREVIATION:
            return month
        close = get_close_matches(word, self._months, n=1, cutoff=_LIKENESS)
        return self.exactly(close[0]) if close else None


@dataclass(frozen=True, slots=True, eq=False)
class DateWords:
    """One language's months, the words that join a date's parts, and its names for parts of the day."""

    months: MonthNames
    fillers: frozenset[str]  # "de", "г", "年"
    periods: dict[str, range]  # the hours that "pm" or "at night" covers; past 23 is the next morning


@lru_cache(maxsize=1024)
def locale_of(tag: str) -> Locale | None:
    """Return the locale for a language tag such as `pt-BR`, or for its language if the rest is unknown."""
    found = _TAG.match(tag.strip().lower().replace("-", "_"))
    for name in (found[0], found[0].partition("_")[0]) if found else ():
        try:
            return Locale.parse(name)
        except (UnknownLocaleError, ValueError):
            continue
    return None


def puts_day_first(locale: Locale) -> bool:
    """Return whether the day comes before the month. In Panama it does in words, but not in numbers."""
    long, short = (re.sub("'.*?'", "", locale.date_formats[length].pattern) for length in ("long", "short"))
    return long.find("d") < long.find("M") and not short.startswith("M")


@cache
def date_words(language: str) -> DateWords:
    """Return the words of a language in all its regions and scripts: Arabic has four sets of months."""
    locales = [Locale.parse(name) for name in locale_identifiers() if name.partition("_")[0] == language]
    names = {pair for locale in locales for pair in _month_names(locale)}
    numbered = {name for name, _ in names if any(map(str.isdigit, name))}  # "tháng 3"
    patterns = {form.pattern for locale in locales for form in locale.date_formats.values()}
    literals = {text for pattern in patterns for kind, text in tokenize_pattern(pattern) if kind == "chars"}
    eras = {locale.eras["abbreviated"][1] for locale in locales}
    return DateWords(
        MonthNames(pair for pair in names if pair[0] not in numbered),
        frozenset(word for text in literals | numbered | eras for word in words_of(str(text))),
        {name: hours for locale in locales for name, hours in _periods(locale)},
    )


@cache
def shared_month_names(languages: tuple[str, ...]) -> MonthNames:
    """Return the names on whose month these languages agree. "Listopad" is none: it is two months."""
    return MonthNames(pair for language in languages for pair in _month_names(Locale(language)))


def _month_names(locale: Locale) -> list[tuple[str, int]]:
    """Return each month's names, also with the case ending that a date gives them, as in Basque."""
    contexts = [locale.months["format"], locale.months["stand-alone"]]
    endings = {"", *(end for form in locale.date_formats.values() for end in _ENDING.findall(form.pattern))}
    return [
        (name + ending, month)
        for ending in endings
        for context in contexts
        for width in ("wide", "abbreviated")
        for month, name in context[width].items()
    ]


def _periods(locale: Locale) -> Iterable[tuple[str, range]]:
    hours = {"am": range(12), "pm": range(12, 24)}
    for period, (rule, *_) in locale.day_period_rules.get(None, {}).items():
        if "from" in rule:
            start, end = rule["from"] // 3600, rule["before"] // 3600
            hours[period] = range(start, end if end > start else end + 24)
    for period in reversed(hours):  # where "pm" and "afternoon" are one word, "pm" stays
        for width in ("wide", "abbreviated"):
            if name := locale.day_periods["format"][width].get(period):
                yield folded(name), hours[period]


def _only(months: set[int]) -> int | None:
    return next(iter(months)) if len(months) == 1 else None
