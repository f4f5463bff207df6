"""The downloader middleware that words the network's errors."""

import aiohttp
from scrapy import Request

from harvester.fetching.failure import Failure
from harvester.fetching.guard import RefusedAddress
from harvester.results import Outcome
from harvester.urls import host_of


class NetworkFailures:
    """Turns an error of the connection into a `Failure` with one plain sentence."""

    def process_exception(self, request: Request, exception: Exception) -> None:
        host = host_of(request.url)
        match exception:
            case aiohttp.ClientConnectorCertificateError():
                outcome, what = Outcome.BAD_CERTIFICATE, "has a certificate that cannot be trusted"
            case aiohttp.ClientConnectorError(os_error=RefusedAddress()) | aiohttp.InvalidURL():
                message = f"{host} is not at a public address."
                raise Failure(Outcome.REFUSED_ADDRESS, message, host=host, option="allow_networks")
            case aiohttp.ClientConnectorDNSError():
                outcome, what = Outcome.UNREACHABLE, "could not be reached: its name was not found"
            case aiohttp.ClientConnectorError():
                outcome, what = Outcome.UNREACHABLE, "could not be reached: the connection failed"
            case TimeoutError():
                outcome = Outcome.TIMEOUT
                what = f"did not answer within {request.meta['download_timeout']:g} seconds"
            case aiohttp.ClientError() | aiohttp.http.HttpProcessingError() | OSError() | ValueError():
                raise Failure(Outcome.SERVER_ERROR, f"The answer for {request.url} was cut off or garbled.")
            case _:
                return
        raise Failure(outcome, f"{host} {what}.", host=host)
