"""Scrapy's decompression, with its refusals as outcomes."""

from scrapy import Request
from scrapy.downloadermiddlewares.httpcompression import HttpCompressionMiddleware
from scrapy.exceptions import DecompressionError, IgnoreRequest
from scrapy.http import Response

from harvester.fetching.errors import garbled, too_large
from harvester.limits import MAX_PAGE_BYTES


class Decompression(HttpCompressionMiddleware):
    def process_request(self, request: Request) -> None:  # type: ignore[override]
        request.meta.setdefault("download_maxsize", MAX_PAGE_BYTES)
        super().process_request(request)

    async def process_response(self, request: Request, response: Response) -> Request | Response:  # type: ignore[override]
        # An encoding that is not even ASCII is unknown, and Scrapy would trip over naming it in its log.
        if not response.body or not b"".join(response.headers.getlist("Content-Encoding")).isascii():
            return response
        try:
            return await super().process_response(request, response)
        except DecompressionError:
            raise garbled(request.url) from None
        except IgnoreRequest:  # too many bytes, or too many layers of compression
            raise too_large(request.url, request.meta["download_maxsize"]) from None
