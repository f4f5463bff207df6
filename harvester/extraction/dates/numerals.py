"""Dates in Roman or Chinese numerals, written again in digits."""

import re
import unicodedata
from collections.abc import Collection

_ROMAN_MONTHS = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII")
# Elsewhere, "3 I 2024" is more often an issue and its year, with a letter for the bar between them.
_WRITE_ROMAN_MONTHS = frozenset(
    ("be", "bg", "bs", "cs", "et", "hr", "hu", "lt", "lv", "mk", "pl", "ro", "ru", "sk", "sl", "sr", "uk")
)
_ROMAN = f"(?P<month>{'|'.join(_ROMAN_MONTHS)})"
_GAP = r"(?:[./-]\s?|\s)"
_ROMAN_DATES = (
    re.compile(rf"\b(?P<day>\d\d?){_GAP}{_ROMAN}{_GAP}(?P<year>\d{{4}})(?!\d)"),
    re.compile(rf"\b(?P<year>\d{{4}})\. ?{_ROMAN}\. ?(?P<day>\d\d?)(?![\d:])"),
)

_CHINESE = "[〇○零一二三四五六七八九十廿卅百]"
CHINESE_DATE = re.compile(f"({_CHINESE}{{1,5}}|元)年({_CHINESE}{{1,2}})月({_CHINESE}{{1,3}})[日号號]")
_LUNAR = re.compile("[农農阴陰旧舊夏][历曆暦]")


def in_digits(line: str, languages: Collection[str]) -> str:
    """Return the line with 2024-3-9 for "9 III 2024", and with 2024年3月9日 for "二〇二四年三月九日"."""
    if not _WRITE_ROMAN_MONTHS.isdisjoint(languages):
        for pattern in _ROMAN_DATES:
            line = pattern.sub(_from_roman, line)
    return CHINESE_DATE.sub(_from_chinese, line)


def _from_roman(found: re.Match[str]) -> str:
    return f"{found['year']}-{_ROMAN_MONTHS.index(found['month']) + 1}-{found['day']}"


def _from_chinese(found: re.Match[str]) -> str:
    if _LUNAR.search(found.string, 0, found.start()):
        return found[0]
    year, month, day = map(_chinese_number, found.groups())
    return f"{year}年{month}月{day}日"


def _chinese_number(numerals: str) -> int:
    """Return a number that is written digit by digit, as 二〇二四 is, or with its tens, as 二十四 is."""
    total = digits = 0
    for numeral in numerals.replace("○", "〇").replace("元", "一"):
        value = int(unicodedata.numeric(numeral))
        if value < 10:
            digits = digits * 10 + value
        else:
            total, digits = total + (digits or 1) * value, 0
    return total + digits
