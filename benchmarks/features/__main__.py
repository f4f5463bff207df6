"""Every feature through each of its interfaces, on a small input and on a large one.

    python -m benchmarks.features NEWS LABELLED PAGES FACTCHECKS [--only scan score]

NEWS is a file of at least 250 ordinary articles, LABELLED a corpus of 1,000 articles labelled `fake` and
`real`, PAGES a folder of saved pages (`*.html.gz`), and FACTCHECKS a table of 15,000 or more. Prints a
Markdown table. Linux only.
"""

import argparse
import tempfile
from collections import defaultdict
from pathlib import Path

from benchmarks.features.bench import LARGE, SMALL, Bench
from benchmarks.features.desk import desk
from benchmarks.features.detection import score, start_up, train
from benchmarks.features.factchecks import factchecks, match
from benchmarks.features.harvesting import archives, extract, import_sources, scan

GROUPS = {
    group.__name__: group
    for group in (start_up, import_sources, scan, extract, archives, score, train, factchecks, match, desk)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("news", "labelled", "pages", "factchecks"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--only", nargs="+", choices=GROUPS, default=GROUPS)
    parser.add_argument("--small", action="store_true", help="leave out the large inputs")
    given = parser.parse_args()
    print("| feature | interface | small | large |\n|---|---|---|---|")
    for group in given.only:
        readings = defaultdict(list)
        for size in [SMALL] if given.small or group == "start_up" else [SMALL, LARGE]:
            with tempfile.TemporaryDirectory() as folder:
                for feature, interface, reading in GROUPS[group](Bench(given, size, Path(folder))):
                    readings[feature, interface].append(reading)
        for (feature, interface), (small, *large) in readings.items():
            print(f"| {feature} | {interface} | {small} | {large[0] if large else ''} |", flush=True)


if __name__ == "__main__":
    main()
