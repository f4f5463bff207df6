from datetime import date

import pytest
from babel import Locale
from babel.dates import format_date
from hypothesis import given
from hypothesis import strategies as st

from harvester.extraction import extract, read_timestamp
from tests.support.pages import TITLE, URL, json_ld, page, paragraphs

LANGUAGES = """
am ar ar_DZ ar_MA ar_SY az bg bn bo ca cs cy da de de_AT el en en_GB es et eu fa fa_AF fi fil fr ga gu ha
he hi hr hu hy id is it ja ka kk km kn ko lo lt lv mk ml mn mr ms my nb ne nl pa pl ps pt ro ru si sk sl
so sq sr sr_Latn sv sw ta te th tr uk ur uz vi zh zu
"""


@pytest.mark.parametrize("language", LANGUAGES.split())
def test_every_month_is_read_as_the_language_writes_it(language):
    for month in range(1, 13):
        for length in ("medium", "long", "full"):
            day = date(2023, month, 4)
            assert read_timestamp(format_date(day, length, Locale.parse(language)), language) == day


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        # Months whose names are alike in two languages
        ("hr", "14. listopada 2023.", "2023-10-14"),
        ("pl", "14 listopada 2023", "2023-11-14"),
        ("cs", "14. července 2023", "2023-07-14"),
        (None, "14 listopada 2023", None),
        # Other cases, spellings and endings
        ("lv", "2024. gada 9. martā", "2024-03-09"),
        ("hi", "9 सितम्बर 2023", "2023-09-09"),
        ("hi", "फरवरी 9, 2024", "2024-02-09"),
        ("tr", "9 MAYIS 2024 Perşembe 14:30", "2024-05-09T14:30:00"),
        ("fr", "mar. 1er août 2023 à 10h30", "2023-08-01T10:30:00"),
        ("ru", "9-го марта 2024 года в 18:05", "2024-03-09T18:05:00"),
        ("vi", "Thứ bảy, 9/3/2024, 10:30 (GMT+7)", "2024-03-09T10:30:00+07:00"),
        ("vi", "Ngày 9 tháng 3 năm 2024", "2024-03-09"),
        ("fi", "9.3.2024 klo 14.30", "2024-03-09T14:30:00"),
        ("en", "Sept. 9, 2023", "2023-09-09"),
        ("hi", "March 9, 2024", "2024-03-09"),
        # Other digits
        ("ar", "٩ مارس ٢٠٢٤", "2024-03-09"),
        ("ar", "٩\u200f/٣\u200f/٢٠٢٤", "2024-03-09"),
        ("ar", "9 كانون الأول 2023", "2023-12-09"),
        ("bn", "৯ই মার্চ ২০২৪", "2024-03-09"),
        ("mr", "९ मार्च २०२४", "2024-03-09"),
        ("ja", "２０２４年３月９日　１５：３０", "2024-03-09T15:30:00"),
        # Other numerals
        ("pl", "12 III 2024, 14:30", "2024-03-12T14:30:00"),
        ("ru", "9.XII.2023 г.", "2023-12-09"),
        ("hu", "2024. IV. 9.", "2024-04-09"),
        ("pl", "marzec 2024 I 5 min", None),
        ("de", "Ausgabe 3 I 2024", None),
        ("zh", "二〇二四年三月九日", "2024-03-09"),
        ("zh", "二零二三年十二月三十一日 15:30", "2023-12-31T15:30:00"),
        ("zh", "民國一百一十三年十月廿一日", "2024-10-21"),
        ("ja", "令和元年五月十日", "2019-05-10"),
        ("zh", "农历二〇二四年三月十九日", None),
        # A year without its century
        ("en", "Sat 9th Mar ’24", "2024-03-09"),
        ("en", "Mar 9, '24 at 10:30", "2024-03-09T10:30:00"),
        ("en", "Election ’24 March 9, 2023", "2023-03-09"),
        ("en", "March 9 ‘24 hours in the port’", None),
        ("en", "9 Mar ’98", None),
        ("it", "dal 9 settembre all’11 ottobre 2024", "2024-10-11"),
        # Other calendars
        ("th", "9 มีนาคม พ.ศ. 2567", "2024-03-09"),
        ("th", "9 มี.ค. 67", "2024-03-09"),
        ("th", "29 ก.พ. 2567", "2024-02-29"),
        ("th", "2567-03-09T10:00:00+07:00", "2024-03-09T10:00:00+07:00"),
        ("fa", "شنبه ۱۹ اسفند ۱۴۰۲ - ۱۰:۳۰", "2024-03-09T10:30:00"),
        ("fa", "۱۴۰۲/۱۲/۱۹", "2024-03-09"),
        ("fa", "۳۱ فروردين ۱۴۰۳", "2024-04-19"),
        ("ar", "28 شعبان 1445 هـ", "2024-03-09"),
        ("ar", "27 شعبان 1445 هـ - 9 مارس 2024 م", "2024-03-09"),
        ("ja", "令和6年3月9日", "2024-03-09"),
        ("ja", "令和元年5月1日", "2019-05-01"),
        ("ja", "平成30年3月9日", "2018-03-09"),
        ("zh-TW", "中華民國113年3月9日", "2024-03-09"),
        ("ne", "२६ फागुन २०८०", "2024-03-09"),
        ("ne", "शनिबार, फाल्गुन २६, २०८०", "2024-03-09"),
        ("ne", "वि.सं. २०७२ वैशाख १२ गते ११:५६", "2015-04-25T11:56:00"),
        ("ne", "२०८०-११-२६", "2024-03-09"),
        ("ne", "2024-03-09", "2024-03-09"),
        ("ne", "९ मार्च २०२४", "2024-03-09"),
        ("ne", "२०९०-११-२६", None),
        ("ne", "२०९०/११/२६", None),
        ("en", "1402/12/19", None),
        ("ja", "6年3月9日", None),
        # The part of the day, before or after the time
        ("ko", "2024. 3. 9. 오후 3:30", "2024-03-09T15:30:00"),
        ("ko", "2024년 3월 9일 오전 12시 05분", "2024-03-09T00:05:00"),
        ("zh", "2024年3月9日下午3:30", "2024-03-09T15:30:00"),
        ("zh", "2024年3月9日 晚上11:30", "2024-03-09T23:30:00"),
        ("ja", "2024年3月9日 午後3時30分", "2024-03-09T15:30:00"),
        ("ar", "9 مارس 2024 3:30 م", "2024-03-09T15:30:00"),
        ("es", "9 de marzo de 2024, 3:30 p. m.", "2024-03-09T15:30:00"),
        ("en", "3:30 PM EST, Sat March 9, 2024", "2024-03-09T15:30:00-05:00"),
        ("de", "10:30 Uhr am 9. März 2024", "2024-03-09T10:30:00"),
        # As programs write them
        (None, "Sat Mar 09 10:00:00 CET 2024", "2024-03-09T10:00:00+01:00"),
        (None, "Sat Mar 09 10:00:00 IST 2024", "2024-03-09T10:00:00"),
        (None, "Sat Mar 09 10:00:00 GMT+05:30 2024", "2024-03-09T10:00:00+05:30"),
        (None, "Mar 9, 2024, 3:30:00\u202fPM", "2024-03-09T15:30:00"),
        (None, "2024-03-09T10:00+01:00[Europe/Paris]", "2024-03-09T10:00:00+01:00"),
        (None, "Sat Mar 09 2024 10:00:00 GMT+0100 (CET)", "2024-03-09T10:00:00+01:00"),
        (None, "Sat, 09 Mar 24 10:00 +05:30", "2024-03-09T10:00:00+05:30"),
        (None, "Do, 31 Okt 2024 11:14:11 +0100", "2024-10-31T11:14:11+01:00"),
        (None, "1709978400000", "2024-03-09T10:00:00+00:00"),
        # The order of day and month
        ("en-GB", "03/04/2024", "2024-04-03"),
        ("en-US", "03/04/2024", None),
        # No dates
        ("en", "The top 10 in May 2024", None),
        ("en", "12 comments 2024", None),
        ("en", "Version 1.10.12.3", None),
        ("?", "9 Mayors 2024", None),
    ],
)
def test_spellings(language, text, expected):
    moment = read_timestamp(text, language)
    assert (moment and moment.isoformat()) == expected


CROATIAN = (
    "Trajekti će od podneva ponovno ploviti prema otocima, priopćila je u utorak lučka uprava u Splitu."
)
CHINESE = (
    "渡轮罢工于星期二上午结束，工会与港务局就两年内加薪百分之四达成协议，前往外岛的船只将于中午恢复航行。"
)
THAI = "การนัดหยุดงานของเรือข้ามฟากสิ้นสุดลงเมื่อเช้าวันอังคาร หลังจากสหภาพแรงงานและการท่าเรือบรรลุข้อตกลงเรื่องค่าจ้าง"


@pytest.mark.parametrize(
    ("lang", "line", "text", "expected"),
    [
        ("en-US", "Objavljeno 14. listopada 2023.", CROATIAN, "2023-10-14"),
        ("zh", "二〇二四年三月九日", CHINESE, "2024-03-09"),
        ("zh", "二〇二四年三月九日，工会开始罢工。", CHINESE, None),
        ("th", "วันที่ 9 มี.ค. 2567 เวลา 10:30 น.", THAI, "2024-03-09T10:30:00"),
    ],
)
def test_a_date_is_read_in_the_language_of_its_page(lang, line, text, expected):
    html = page(f"<h1>{TITLE}</h1><div class='date'>{line}</div>{paragraphs([text])}", lang=lang)
    assert extract(html, URL).published == expected


def test_metadata_is_read_in_javas_spelling_but_never_by_the_languages_order():
    def published(stamp):
        return extract(page(paragraphs([CROATIAN]), json_ld(datePublished=stamp), lang="hr"), URL).published

    assert published("Sat Mar 09 10:00:00 CET 2024") == "2024-03-09T10:00:00+01:00"
    assert published("03/04/2024 10:00:00") is None


@pytest.mark.parametrize(("region", "expected"), [("es-MX", date(2024, 4, 3)), ("es-PR", None)])
def test_the_region_settles_the_order_before_the_language(region, expected):
    assert read_timestamp("03/04/2024", "es", region) == expected


def test_arabic_news_may_give_a_month_both_its_names():
    assert read_timestamp("السبت 9 آذار/مارس 2024", "ar") == date(2024, 3, 9)


@given(
    st.lists(
        st.sampled_from([*"0139:./-+ ,年月日²٣", "2024", "1402", "99", "March", "pm", "GMT"]), max_size=14
    ),
    st.sampled_from(["en", "fa", "ja", "no such tag"]),
)
def test_any_line_gives_a_date_or_none(pieces, language):
    found = read_timestamp("".join(pieces), language)
    assert found is None or 1900 <= found.year < 2100
