import csv
import json
import os
import tracemalloc
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from detector.corpora import Corpus, Example, read_corpora, read_corpus
from detector.corpora.corpus import fingerprint
from detector.corpora.labels import parse_label_rules
from detector.corpora.sampling import Sample, sample_together
from detector.errors import DetectorError


@pytest.fixture
def table(tmp_path):
    def write(rows, name="desk.csv", header=("text", "label"), delimiter=","):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, delimiter=delimiter).writerows([header, *rows] if header else rows)
        return path

    return write


def labelled(corpus):
    return dict(zip(corpus.texts, corpus.labels, strict=True))


def test_our_own_labels_need_no_mapping(table):
    rows = [("a", " Misleading ", "https://www.Example.org/a"), ("b", "CREDIBLE", "")]
    corpus = read_corpus(table(rows, header=("Text", "Label", "URL")))
    assert corpus.name == "desk"
    assert set(corpus.examples) == {Example("a", "misleading", "example.org"), Example("b", "credible")}


@pytest.mark.parametrize("label", ["0", "1", "1.0", "TRUE", "false"])
@pytest.mark.parametrize("types", [False, True])
def test_labels_that_corpora_disagree_on_are_refused(table, label, types):
    with pytest.raises(DetectorError, match=r"desk\.csv, line 3: .* corpora disagree"):
        read_corpus(table([("a", "credible"), ("b", label)]), types=types)


def test_an_unknown_label_is_named_with_its_line(table):
    with pytest.raises(DetectorError, match=r'desk\.csv, line 2: unknown label "hoax"'):
        read_corpus(table([("a", "Hoax")]))


def test_a_mistyped_class_is_named_with_its_line(table):
    rows = [(f"text {number}", "credible") for number in range(5)]
    with pytest.raises(DetectorError, match=r'desk\.csv, line 7: .*"credibel" has 1'):
        read_corpus(table([*rows, ("a", "credibel")]), types=True)


def test_rules_can_be_for_one_corpus_or_for_all_other_labels(table):
    rules = parse_label_rules(["1=misleading, 0 = Credible", "Other:1=credible", "*=skip"])
    first, other = read_corpora(
        [table([("a", "1"), ("b", "0"), ("c", "?"), ("d", "credible")]), table([("e", "1")], "other.csv")],
        rules,
    )
    assert labelled(first) == {"a": "misleading", "b": "credible", "d": "credible"}
    assert labelled(other) == {"e": "credible"}


def test_a_rule_without_an_equals_sign():
    with pytest.raises(DetectorError, match="Write OLD=NEW"):
        parse_label_rules(["fake:misleading"])


def test_every_row_left_out_is_accounted_for(table):
    rows = [("Same text.", "credible"), ("same  TEXT", "credible"), (" ", "credible"), ("unlabelled", "")]
    corpus = read_corpus(table([*rows, ("disputed", "credible"), ("Disputed!", "misleading")]))
    assert corpus.texts == ["Same text."]
    assert corpus.notes == (
        "rows left out without text: 1 (first at desk.csv, line 4)",
        "rows left out without a label: 1 (first at desk.csv, line 5)",
        "duplicates left out: 3",
    )


def test_a_text_stays_only_in_the_first_corpus_that_has_it(table):
    paths = [table([("a", "credible")]), table([("A.", "credible"), ("b", "credible")], "later.csv")]
    assert [corpus.texts for corpus in read_corpora(paths)] == [["a"], ["b"]]


def test_paths_that_give_no_corpus(table, tmp_path):
    with pytest.raises(DetectorError, match="holds no CSV"):
        read_corpus(tmp_path)
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(DetectorError, match="is a pipe"):
        read_corpus(tmp_path / "pipe")
    with pytest.raises(DetectorError, match="no labelled text"):
        read_corpus(table([]))
    with pytest.raises(DetectorError, match='Two corpora would be named "desk"'):
        read_corpora([table([("a", "credible")]), table([("b", "credible")], "more/desk.csv")])


def padded(header, **cells):
    return [cells.get(name, "") for name in header]


GRAFN = ("uuid", "author", "title", "text", "language", "site_url", "type")
FAKENEWSCORPUS = ("", "id", "domain", "type", "url", "content", "scraped_at", "title")
PUBHEALTH = ("claim_id", "claim", "explanation", "main_text", "label")


@pytest.mark.parametrize(
    ("name", "header", "rows"),
    [
        ("COVID Fake News Data.csv", ("headlines", "outcome"), [("bad", 0), ("good", 1)]),
        (
            "train.csv",
            ("id", "title", "author", "text", "label"),
            [(1, "", "", "bad", 1), (2, "", "", "good", 0)],
        ),
        ("proppy_1.0.dev.tsv", (), [("bad", *"x" * 13, 1), ("good", *"x" * 13, -1)]),
        (
            "dev.tsv",
            PUBHEALTH,
            [(1, "c", "e", "bad", "false"), (2, "c", "e", "good", "true"), (3, "c", "e", "?", "mixture")],
        ),
        (
            "news_cleaned.csv",
            FAKENEWSCORPUS,
            [
                padded(FAKENEWSCORPUS, content=text, type=kind)
                for text, kind in [("bad", "junksci"), ("good", "reliable"), ("?", "unknown")]
            ],
        ),
    ],
)
def test_a_public_corpus_is_known_by_its_columns(table, name, header, rows):
    corpus = read_corpus(table(rows, name, header, "\t" if name.endswith("tsv") else ","))
    assert labelled(corpus) == {"bad": "misleading", "good": "credible"}
    assert corpus.notes[0].startswith(f"{name} read as ")


def test_isot_is_a_folder_whose_file_names_are_the_labels(table):
    header = ("title", "text", "subject", "date")
    table([("t", "bad", "s", "d")], "isot/Fake.csv", header)
    table([("x",)], "isot/sites.csv", ("site",))
    folder = table([("t", "good", "s", "d")], "isot/True.csv", header).parent
    assert labelled(read_corpus(folder)) == {"bad": "misleading", "good": "credible"}


def test_mm_covid_keeps_its_text_in_a_nested_object(tmp_path):
    records = [
        {"label": label, "ref_source": {"text": text}} for text, label in [("bad", "fake"), ("good", "real")]
    ]
    path = tmp_path / "news_collection.json"
    path.write_text("\n".join(map(json.dumps, [{"label": "fake", "ref_source": None}, *records])))
    assert labelled(read_corpus(path)) == {"bad": "misleading", "good": "credible"}


def test_grafn_has_types_but_no_credible_class(table):
    rows = [
        padded(GRAFN, text=f"{kind} {number}", type=kind, site_url="example.org")
        for kind in ("hate", "bs")
        for number in range(5)
    ]
    path = table(rows, "fake.csv", GRAFN)
    assert read_corpus(path).counts == {"misleading": 10}
    assert read_corpus(path, types=True).counts == {"hate": 5}
    assert set(read_corpus(path).publishers) == {"example.org"}


def test_kaggles_meaning_of_1_is_not_assumed_of_other_files(table):
    with pytest.raises(DetectorError, match="corpora disagree"):
        read_corpus(table([(1, "", "", "a", 1)], header=("id", "title", "author", "text", "label")))


def sampled(examples, per_class, seed=0):
    sample = Sample(per_class, seed)
    for example in examples:
        sample.add(example)
    return list(sample.examples().values())


@given(st.lists(st.integers(0, 40)), st.integers(1, 8), st.randoms())
def test_a_sample_is_capped_nested_and_blind_to_order_and_copies(numbers, per_class, random):
    examples = [Example(str(number), "ab"[number % 2]) for number in numbers]
    sample = sampled(examples, per_class)
    assert sample == sampled(random.sample(examples * 2, len(examples) * 2), per_class)
    assert set(sample) <= set(sampled(examples, per_class + 1))
    whole = Corpus("whole", list(set(examples))).counts
    assert Corpus("sample", sample).counts == {label: min(size, per_class) for label, size in whole.items()}


@given(st.lists(st.text("abcdé1", min_size=1), min_size=1), st.sampled_from(["  ", "\n", ", ", " – "]))
def test_copies_share_a_fingerprint(words, gap):
    copy = unicodedata.normalize("NFD", f"“{gap.join(words).upper()}”")
    assert fingerprint(" ".join(words)) == fingerprint(copy)
    assert fingerprint(" ".join(words)) != fingerprint(" ".join(["z", *words]))


def test_the_seed_chooses_the_sample():
    examples = [Example(str(number), "a") for number in range(100)]
    assert sampled(examples, 5, seed=1) != sampled(examples, 5, seed=2)


def test_pooled_corpora_share_each_class():
    corpora = [
        Corpus(name, [Example(f"{name}{n}", label) for n in range(20)]) for name, label in ["ax", "bx", "cy"]
    ]
    counts = [corpus.counts for corpus in sample_together(corpora, 10, seed=0)]
    assert counts[0]["x"] + counts[1]["x"] == counts[2]["y"] == 10


def test_memory_does_not_grow_with_the_file(table):
    def peak(rows):
        path = table((f"{number} " + "word" * 250, "credible") for number in range(rows))
        tracemalloc.start()
        assert len(read_corpus(path, per_class=50)) == 50
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(3000) < 1.5 * peak(300)
