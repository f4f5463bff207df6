"""Working with a filled archive."""

from benchmarks import synthetic
from benchmarks.features.bench import API, COMMAND, PAGE, Bench, Timings
from benchmarks.stopwatch import Server, command_line, running

QUERY = "w6200 OR w7300"  # one article in fifty
READINGS = {  # the API's path and the page's
    "search": (f"/articles?q={QUERY}", f"/search?q={QUERY}"),
    "a search as a queue": (f"/queue?q={QUERY}", f"/?q={QUERY}"),
    "Spreading": ("/spreading", "/spreading"),
    "Compare": ("/compare?q=w6200&q=w7300", "/compare?q=w6200&q=w7300"),
    "an outlet's profile": ("/sources/1/profile", "/sources/1/profile"),
    "export everything": ("/articles/export?format=jsonl", "/search/export?format=csv"),
    "export 2% as xlsx, with a manifest": (
        f"/articles/export?format=xlsx&manifest=true&q={QUERY}",
        f"/search/export?format=xlsx&manifest=true&q={QUERY}",
    ),
}


def desk(bench: Bench) -> Timings:
    with bench.installation() as installation:
        synthetic.fill(installation, bench.size.stored, 2000)
        cited = ["--format", "xlsx", "--manifest", bench.folder / "manifest.json"]
        for feature, arguments in {
            "`status`": ["status"],
            "search": ["search", QUERY],
            "export everything": ["search", "--format", "jsonl"],
            "export 2% as xlsx, with a manifest": ["search", QUERY, *cited],
            "reindex": ["reindex"],
            "backup": ["backup", bench.folder / "backup"],
        }.items():
            yield feature, COMMAND, command_line(installation, *arguments)
        with running("web", installation) as server:
            for feature, (in_api, page) in READINGS.items():
                yield feature, API, server.read(f"/api/v1{in_api}")
                yield feature, PAGE, server.read(page)
            yield from _dismiss(server)


def _dismiss(server: Server) -> Timings:
    queue, made = server.analyst.ask(f"/api/v1/queue?limit=1000&q={QUERY}").json()["items"], []
    decision = {"article_ids": [row["article"]["id"] for row in queue], "dismiss": True}
    dismissing = server.time(
        lambda analyst: made.extend(
            analyst.ask("/api/v1/queue/actions", "POST", json=decision).json()["items"]
        )
    )
    yield "dismiss 2% at once", API, dismissing
    undo = f"/api/v1/reviews/{made[0]['id']}/undo"
    yield "undo that", API, server.time(lambda analyst: analyst.ask(undo, "POST", json={}))
