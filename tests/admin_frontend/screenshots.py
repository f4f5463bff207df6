"""Draw docs/images/ from a run of the demo: python -m tests.admin_frontend.screenshots"""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.browser import chromium
from tests.support.commands import eventually, free_port, start

IMAGES = Path(__file__).parents[2] / "docs" / "images"
LAST_TO_HAPPEN = ("removed:true", "debunked:true source:wellness ballots")


def draw(page, address):
    def first_hit(query):
        answer = page.request.get(f"{address}/search/export", params={"q": query, "format": "jsonl"})
        return (found := re.search(r'"id": ?(\d+)', answer.text())) and found[1]

    for query in LAST_TO_HAPPEN:
        eventually(lambda query=query: first_hit(query), 600)
    shots = {
        "queue": ("/", "light"),
        "match": (f"/articles/{first_hit('debunked:true language:es')}", "light"),
        "article": (f"/articles/{first_hit('flagged:true turbines')}", "dark"),
        "spreading": ("/spreading", "light"),
    }
    for name, (path, scheme) in shots.items():
        page.emulate_media(color_scheme=scheme)
        page.goto(address + path)
        page.screenshot(path=IMAGES / f"{name}.png")


def main():
    with TemporaryDirectory() as folder, chromium() as browser:
        port, log = free_port(), Path(folder, "log")
        demo = start("demo", "--port", port, "--no-browser", env={}, log=log)
        try:
            page = browser.new_page(viewport={"width": 1200, "height": 760})
            page.goto(eventually(lambda: re.search(r"http\S+/visit/\S+", log.read_text()))[0])
            draw(page, f"http://127.0.0.1:{port}")
        finally:
            demo.terminate()
            demo.wait()


if __name__ == "__main__":
    main()
