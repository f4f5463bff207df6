import pytest
from hypothesis import given
from hypothesis import strategies as st

from detector.text.cleaning import MAX_WORDS, clean, clean_sentences
from detector.text.passages import MAX_PASSAGES, split_passages
from detector.text.sentences import sentence_spans

STORY = (
    'The council didn\'t vote on Monday. "We need time," the mayor told Reuters. '
    "Dr. Test said the U.S. Senate would wait - for now."
)


@pytest.mark.parametrize(
    "variant",
    [
        f"WASHINGTON (Reuters) - {STORY}",
        f"LONDON, Jan 5 (Reuters) - {STORY}",
        f"NEW YORK (AP) — {STORY}",
        f"Washington (CNN) — {STORY}",
        f"ST. PAUL, Minn. (AP) -- {STORY}",
        f"ROME — {STORY}",
        f"(CNN) {STORY}",
        f"Washington (CNN){STORY}",
        f"New York (CNN Business) {STORY}",
        f"Washington — {STORY}",
        STORY.replace("Reuters", "Infowars"),
        STORY.replace("Reuters", "The New York Times"),
        STORY.replace("Reuters", "the Daily Example"),
        STORY.replace("Reuters", "example.com"),
        STORY.replace('"We', "“We").replace(',"', ",”").replace("'", "’"),
        STORY.replace('"We', "« We").replace(',"', ", »"),
        STORY.replace('"', "'"),
        STORY.replace('"', "&quot;"),
        STORY.replace(" ", "\n"),
        STORY.replace(" ", "\u00a0 \t"),
        STORY.replace(" - ", "—"),
        STORY.replace("didn't", "did n't").replace("Monday.", "Monday ."),
        f"{STORY} Sign up for our newsletter. Photo by Test Author.",
        f"{STORY} Please subscribe. Read more: Other news. Follow us on Twitter.",
        f"## {STORY} https://example.com/a?b=c",
    ],
)
def test_formatting_and_names_of_outlets_leave_no_trace(variant):
    assert clean(variant) == clean(STORY)


def test_the_wording_stays():
    assert clean(STORY) == STORY.replace("Reuters", "Gazette")


@pytest.mark.parametrize(
    "text",
    [
        "¿Qué pasó ayer? ¡Nadie lo sabe!",
        "सरकार ने कहा कि",
        "The parents' union met.",
        "BREAKING: it is over!",
    ],
)
def test_other_scripts_and_shouting_are_wording_too(text):
    assert clean(text) == text


@pytest.mark.parametrize(
    "text",
    [
        "I do not subscribe to that view.",
        "Few people are signing up for the plan.",
        "Children should read more books.",
        "Poor drains contributed to this flood.",
        "They share this belief, and follow him everywhere.",
        "The study was originally published in March.",
        "Mayor Test - Monday's winner - spoke first.",
        "The Example Party (EP) won.",
        "Sign up for the vaccine and you will be dead within two years.",
        "Sign Up For The Vaccine And Die.",
        "SUBSCRIBE TO THIS LIE AND THEY TAKE YOUR CHILDREN!",
        "Click here to see how the vaccine kills within two years.",
        "Share this warning: tap water causes cancer.",
        "Photos by the crew prove that the landing was staged.",
        "Newsletters from the ministry admit the fraud.",
    ],
)
def test_prose_that_resembles_furniture_or_a_dateline_stays(text):
    assert clean(text) == text


@given(st.text() | st.text(st.sampled_from("Ab. \n\"'“!(-")))
def test_sentences_lie_in_order_within_the_text(text):
    offsets = [offset for sentence in clean_sentences(text) for offset in sentence[:2]]
    assert offsets == sorted(offsets)
    assert all(text[start:end] == text[start:end].strip() != "" for start, end, _ in clean_sentences(text))


@given(st.lists(st.text(st.sampled_from("Ab.\"'!(-"), min_size=1)), st.sampled_from(["\n", "  ", "\r\n\r\n"]))
def test_white_space_never_matters(words, space):
    assert clean(space.join(words)) == clean(" ".join(words))


@given(st.integers(0, 100))
def test_passages_hold_the_whole_cleaned_text(count):
    text = "It rained all day. " * count
    passages = split_passages(text)
    assert len(passages) == min(count, MAX_PASSAGES)
    assert " ".join(passage.text for passage in passages) == clean(text)


@pytest.mark.parametrize("unit", ["word ", "a", "A", ".", '"', '" ', "A. ", "@", "a.", "(A", "a-", "A/"])
def test_a_huge_text_is_read_only_so_far(unit):
    assert len(clean(unit * 5_000_000).split()) <= MAX_WORDS


def test_stacked_marks_are_cut_short_before_they_are_normalised():
    assert len(clean("a" + "\u0301\u0316" * 49_000)) <= 31


@pytest.mark.parametrize(
    "three",
    [
        ["Привет, мир.", "Это второе предложение!", "А это третье?"],
        ["这是第一句。", "这是第二句！", "第三句呢？"],
        ["هذه جملة أولى.", "هل هذه الثانية؟", "نعم هذه الثالثة."],
        ["यह पहला वाक्य है।", "यह दूसरा है।", "यह तीसरा है।"],
        ["Er kam am 3. Oktober bzw. etwas später.", "Dr. Test war nicht da.", "Über ihn sprach niemand."],
        ['He left, she said".', '"It is bad," he said.', "Then 😀 it rained."],
    ],
)
def test_sentences_are_told_apart_in_every_script(three):
    text = ("" if "。" in three[0] else " ").join(three)
    assert [text[start:end] for start, end in sentence_spans(text)] == three
    assert [text[start:end] for start, end, _ in clean_sentences(text)] == three


@given(st.text() | st.text(st.sampled_from('Ab. \n"“!。中\ud800')))
def test_sentence_spans_lose_nothing_but_white_space(text):
    assert "".join("".join(text[start:end] for start, end in sentence_spans(text)).split()) == "".join(
        text.split()
    )


@pytest.mark.parametrize("repeats", [1, 20])
def test_only_the_story_is_marked_in_a_passage(repeats):
    furniture = ["If you hate the lying corrupt elites, support us on Patreon.", "See the original report."]
    text = f"The dam broke at night. {furniture[0]} Nobody was hurt by it. {furniture[1]} " * repeats
    marked = {text[slice(*passage.span)] for passage in split_passages(text) if passage.span}
    assert marked == {"The dam broke at night.", "Nobody was hurt by it."}
