"""Importing from an address, through the guard, with the pagination of Google's Fact Check Tools API."""

from io import BufferedReader
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, cast
from urllib.parse import parse_qsl, urlencode, urlsplit

from harvester.errors import HarvesterError
from harvester.results import Outcome
from harvester.urls import source_url
from newswinnow.errors import InvalidInput
from newswinnow.factchecks.intake.importing import FactCheckImport
from newswinnow.logs import redact
from newswinnow.settings import explain

if TYPE_CHECKING:
    from harvester import Harvester

DATA_COMMONS_FEED = "https://storage.googleapis.com/datacommons-feeds/claimreview/latest/data.json"
MAX_DOWNLOAD_BYTES = 1_000_000_000
MAX_PAGES = 2000
_DOWNLOAD_SECONDS = 600
_PAGE_SIZE = "100"  # the API gives 10 unless it is asked for more


def read_address(text: str, key: str | None = None) -> str:
    """Return the address that was typed, with the key as its parameter `key` if one is given beside it."""
    try:
        url = source_url(text)
    except HarvesterError as error:
        raise InvalidInput(redact(str(error))) from None
    return _with_parameters(url, key=key.strip()) if key and key.strip() else url


def import_address(run: FactCheckImport, harvester: "Harvester", url: str) -> None:
    """Store the fact-checks at an address, page after page. The run's tally says how it went."""
    name, tokens = redact(url), set[str]()
    if urlsplit(url).path.endswith("claims:search") and "pageSize=" not in url:
        url = _with_parameters(url, pageSize=_PAGE_SIZE)
    while True:
        with TemporaryFile() as file:
            if problem := harvester.download(url, file, MAX_DOWNLOAD_BYTES, _DOWNLOAD_SECONDS):
                is_refused = problem.outcome in (Outcome.BLOCKED, Outcome.NOT_FOUND)
                return run.fail(
                    explain(problem) + " Check the address, and its key if it needs one." * is_refused
                )
            file.seek(0)
            token = run.read(name, cast(BufferedReader, file), url=name)
        if not token:
            return None
        if token in tokens or len(tokens) + 1 >= MAX_PAGES:
            return run.fail(f"{name} repeats a page, or has more than {MAX_PAGES:,}. Narrow its query.")
        tokens.add(token)
        url = _with_parameters(url, pageToken=token)


def _with_parameters(url: str, **parameters: str) -> str:
    parts = urlsplit(url)
    kept = [pair for pair in parse_qsl(parts.query, keep_blank_values=True) if pair[0] not in parameters]
    return parts._replace(query=urlencode([*kept, *parameters.items()], errors="replace")).geturl()
