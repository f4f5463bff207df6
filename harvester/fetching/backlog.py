"""The bound on the responses that are in memory and wait to be parsed.

Scrapy's own only stops new requests. Hundreds that are in flight could each still unpack to 50 MB.
"""

import asyncio

from scrapy import Request

from harvester.limits import MAX_UNPARSED

_LEASE_SECONDS = 60  # after which a place is free again, should a user's middleware have lost its response


class ParsingBacklog:
    def __init__(self) -> None:
        self._places = asyncio.Semaphore(MAX_UNPARSED)

    async def enter(self, request: Request) -> None:
        """Wait for a place, if a spider's callback is to parse the request's response."""
        if "spider_callback" not in request.meta:
            return
        await self._places.acquire()
        place = request.meta["backlog_place"] = asyncio.get_running_loop().create_future()
        expiry = place.get_loop().call_later(_LEASE_SECONDS, place.cancel)
        place.add_done_callback(lambda _: expiry.cancel())
        place.add_done_callback(lambda _: self._places.release())


def leave_backlog(request: Request) -> None:
    """Give up the place of a response that has been parsed, or has led to this new request."""
    if place := request.meta.pop("backlog_place", None):
        place.cancel()
