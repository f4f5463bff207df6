"""The spider that saves one address as a file, without holding it in memory."""

from collections.abc import AsyncIterator
from typing import IO

from scrapy import Request, Spider
from scrapy.http import Response
from twisted.python.failure import Failure

from harvester.fetching.errors import FetchError
from harvester.fetching.requests import web_request
from harvester.results import Problem


class DownloadSpider(Spider):
    """Yields a `Problem`, or nothing if the file is whole."""

    name = "download"

    def __init__(self, url: str, file: IO[bytes], max_bytes: int, seconds: float) -> None:
        super().__init__()
        self._url = url
        self._meta = {"body_sink": file, "download_maxsize": max_bytes, "download_timeout": seconds}

    async def start(self) -> AsyncIterator[Request | Problem]:
        try:
            yield web_request(
                self._url, headers={"Accept-Encoding": "gzip"}, meta=self._meta, errback=self._failed
            )
        except FetchError as error:
            yield error.problem

    def parse(self, response: Response) -> None:
        """Do nothing, since the download handler has written the body."""

    def _failed(self, failure: Failure) -> Problem:
        return failure.value.problem  # type: ignore[union-attr]
