"""Pages of a WARC file stored for each CPU-second, beside warcio with trafilatura; and what snapshots cost.

    python -m benchmarks.archives PAGES/zyte PAGES/fundus

The saved pages (`*.html.gz`) are written as two WARC files. Each side loads its libraries on the first
twenty pages, and is timed on the rest. The peer writes JSON Lines; newswinnow writes its database, with
snapshots and jobs.
"""

import gzip
import sys
import tempfile
from pathlib import Path

import trafilatura
from sqlalchemy import func, select
from warcio import ArchiveIterator

from benchmarks.processes import own_cpu_seconds
from newswinnow.installation import Installation
from newswinnow.pipeline.catch_up import make_searchable
from newswinnow.settings import Settings
from newswinnow.sources.archives.importing import ImportTally, import_archive
from newswinnow.storage.tables import snapshots
from tests.support.archives import warc_record

WARM_UP = 20


def peer(warc: Path) -> float:
    started = own_cpu_seconds()
    with warc.open("rb") as file, warc.with_suffix(".jsonl").open("w") as out:
        for record in ArchiveIterator(file):
            page, url = record.content_stream().read(), record.rec_headers["WARC-Target-URI"]
            line = trafilatura.extract(
                page, url, output_format="json", with_metadata=True, include_comments=False
            )
            print(line, file=out)
    return own_cpu_seconds() - started


def ours(installation: Installation, warc: Path) -> tuple[float, float]:
    started = own_cpu_seconds()
    list(import_archive(installation.database, warc, ImportTally(), print))
    stored = own_cpu_seconds()
    make_searchable(installation)
    return stored - started, own_cpu_seconds() - started


def main(folders: list[str]) -> None:
    files = [file for folder in folders for file in sorted(Path(folder).glob("*.html.gz"))]
    records = [
        warc_record(
            f"https://outlet-{number % 20}.example/news/{number}",
            gzip.decompress(file.read_bytes()),
            date="2026-12-01T00:00:00Z",
            headers=[("Content-Type", "text/html")],
        )
        for number, file in enumerate(files)
    ]
    with tempfile.TemporaryDirectory() as home, Installation(Settings(home=home)) as installation:
        for name, part in (("warm.warc.gz", records[:WARM_UP]), ("timed.warc.gz", records[WARM_UP:])):
            (warc := Path(home, name)).write_bytes(b"".join(part))
            theirs, (stored, searchable) = peer(warc), ours(installation, warc)
        with installation.database.read() as connection:
            sizes = select(func.avg(snapshots.c.size), func.avg(func.length(snapshots.c.body)))
            served, kept = connection.execute(sizes).one()
    timings = {
        "warcio with trafilatura": theirs,
        "newswinnow": stored,
        "  and indexed and grouped": searchable,
    }
    for name, seconds in timings.items():
        print(f"{name:28}{len(part) / seconds:8.1f} pages for each CPU-second{theirs / seconds:7.2f}x")
    print(f"A snapshot takes {kept / 1000:.0f} kB, of {served / 1000:.0f} kB served.")


if __name__ == "__main__":
    main(sys.argv[1:])
