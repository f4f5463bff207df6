from detector.corpora import read_corpus

BANIK = "headlines,outcome\nGarlic cures the virus,0\nThe clinic opens on Monday,1\n"


def test_a_general_rule_for_numbers_does_not_invert_a_known_corpus(tmp_path):
    (tmp_path / "banik.csv").write_text(BANIK)
    labels = {
        each.text: each.label for each in read_corpus(tmp_path / "banik.csv", {"1": "misleading"}).examples
    }
    assert labels["The clinic opens on Monday"] == "credible"
    assert read_corpus(tmp_path / "banik.csv", {"banik:1": "misleading"}).counts == {"misleading": 2}


def test_a_folder_keeps_its_labelled_tables_beside_a_known_corpus(tmp_path):
    (tmp_path / "banik.csv").write_text(BANIK)
    (tmp_path / "ours.csv").write_text("text,label\nThe bridge reopens in May,credible\n")
    (tmp_path / "sites.csv").write_text("site,type\ngazette.example,reliable\n")
    assert read_corpus(tmp_path).counts == {"misleading": 1, "credible": 2}
