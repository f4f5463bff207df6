"""Small labelled corpora that even a stand-in encoder can tell apart."""

import csv
import random

WORDS = {
    "credible": "the council said on monday that its budget report was approved by members",
    "misleading": "shocking secret hoax exposed!!! wake up!!! they hide crazy toxic plot!!!",
    "satire": "zany quizzical yak wows lazy wizard; jazz fizzles; quirky zebra buzzes",
}


def write_corpus(path, labels=("credible", "misleading"), topic="", per_class=20):
    """Write a CSV file in which each class has five publishers, and return its path."""
    shuffler = random.Random(path.name)
    with path.open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file)
        table.writerow(["text", "label", "publisher"])
        for label in labels:
            for number in range(per_class):
                text = " ".join(shuffler.choices(WORDS[label].split(), k=24) + [topic] * 8)
                table.writerow([text, label, f"{label}{number % 5}.example"])
    return path
