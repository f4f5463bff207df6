"""Draw docs/images/ from the invented newsroom: python -m tests.admin_frontend.screenshots"""

from pathlib import Path
from tempfile import TemporaryDirectory

from newswinnow.installation import Installation
from tests.admin_frontend.newsroom import fill, report_workers
from tests.support.browser import chromium, serving, sign_in
from tests.support.installation import local_settings

IMAGES = Path(__file__).parents[2] / "docs" / "images"
SHOTS = {
    "queue": ("/", "light"),
    "article": ("/articles/1?queue=1", "dark"),
    "search": ("/search?q=reservoir&sort=relevance", "light"),
    "dashboard": ("/dashboard", "light"),
}


def main():
    with TemporaryDirectory() as folder, Installation(local_settings(Path(folder))) as installation:
        fill(installation, ordinary=400)
        with serving(installation) as address, chromium() as browser:
            page = browser.new_page(viewport={"width": 1200, "height": 760})
            sign_in(page, address, "Test Analyst")
            for name, (path, scheme) in SHOTS.items():
                report_workers(installation)
                page.emulate_media(color_scheme=scheme)
                page.goto(address + path)
                page.screenshot(path=IMAGES / f"{name}.png")


if __name__ == "__main__":
    main()
