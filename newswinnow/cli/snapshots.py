"""`newswinnow snapshots`."""

from collections import Counter
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from newswinnow.cli.lifetime import interrupt_on_sigterm
from newswinnow.cli.output import out, track
from newswinnow.cli.queries import TAKES_A_QUERY, query_text

app = typer.Typer(help="Export the pages as they were served, or extract them again.", no_args_is_help=True)


@app.command(context_settings=TAKES_A_QUERY)
def export(
    query: Annotated[list[str], typer.Argument(metavar="QUERY")],
    target: Annotated[Path, typer.Option("--out", metavar="FILE.warc.gz", help="A new file.")],
) -> None:
    """Write the snapshots of a search's hits, in every version, to a WARC file."""
    from newswinnow.articles import evidence
    from newswinnow.installation import Installation
    from newswinnow.search.index import Order
    from newswinnow.storage.copies import new_file

    interrupt_on_sigterm()
    kept: Counter[bool] = Counter()
    with Installation() as installation, new_file(target) as partial, partial.open("wb") as file:
        parsed = installation.finder.parse(query_text(query))
        ids = (article.id for article in installation.finder.every(parsed, Order.OLDEST))
        for warc in track(
            evidence.warcs(installation.database, ids), "Exporting", installation.finder.count(parsed)
        ):
            file.write(warc)
            kept[bool(warc)] += 1
    out.print(f"Articles written to {target}: {kept[True]}. Hits without a snapshot: {kept[False]}.")


@app.command(context_settings=TAKES_A_QUERY)
def extract(
    query: Annotated[
        list[str] | None, typer.Argument(metavar="[QUERY]", help="[default: every article and listing]")
    ] = None,
) -> None:
    """Extract the kept pages again, as after an upgrade. Nothing is fetched."""
    from newswinnow.articles.ingest import Intake
    from newswinnow.installation import Installation
    from newswinnow.pipeline.catch_up import make_searchable
    from newswinnow.search.index import Order
    from newswinnow.sources.reextraction import reextract_articles, reextract_listings

    interrupt_on_sigterm()
    with Installation() as installation:
        database, finder = installation.database, installation.finder
        hits = finder.every(finder.parse(query_text(query)), Order.SEEN)
        intakes = chain(reextract_articles(database, hits), () if query else reextract_listings(database))
        tally = Counter(track(intakes, "Extracting", None))
        make_searchable(installation)
    out.print(
        f"New versions: {tally[Intake.EDIT]}. Listings that proved articles: {tally[Intake.NEW]}. "
        f"Pages with the same text: {tally[Intake.NOTHING]}. Articles without a snapshot: {tally[None]}."
    )
