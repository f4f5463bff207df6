"""HTTP to the search server, over Elastic's transport: its high-level client refuses OpenSearch."""

import logging
import re
from typing import Any

from elastic_transport import TlsError, Transport, TransportError
from elastic_transport.client_utils import url_to_node_config

from newswinnow.errors import InvalidInput, Unavailable
from newswinnow.settings import Settings

TIMEOUT_SECONDS = 60
PAUSES = (0.2, 1, 4)  # before what a busy server turned away is sent again
MISSING_INDEX = "index_not_found_exception"

logging.getLogger("elastic_transport").setLevel(logging.ERROR)  # it logs a traceback for each retry


class Refusal(Unavailable):
    """The server answered with an error, whose type is `kind`."""

    def __init__(self, status: int, body: Any) -> None:
        error = body.get("error") if isinstance(body, dict) else None
        self.kind = error.get("type") if isinstance(error, dict) else None
        self.status = status
        super().__init__(f"The search server answered {status}{f': {reason(error)}' if self.kind else ''}.")


def reason(error: Any) -> str:
    return f"{error.get('type')}, {str(error.get('reason'))[:300]}"


class Server:
    def __init__(self, settings: Settings) -> None:
        try:
            nodes = [url_to_node_config(url.strip(), True) for url in (settings.search_url or "").split(",")]
        except ValueError:
            raise InvalidInput(
                "NEWSWINNOW_SEARCH_URL is not an address such as http://search:9200."
            ) from None
        key = {"authorization": f"ApiKey {settings.search_api_key}"} if settings.search_api_key else {}
        authority = str(settings.search_ca_file) if settings.search_ca_file else None
        try:
            self._transport = Transport(
                [
                    node.replace(
                        headers={**node.headers, **key}, ca_certs=authority, request_timeout=TIMEOUT_SECONDS
                    )
                    for node in nodes
                ],
                max_retries=len(nodes),
                meta_header=False,
            )
        except ValueError as error:
            raise InvalidInput(f"The search server's settings cannot be used: {error}.") from None

    def ask(self, method: str, target: str, body: Any = None) -> Any:
        """Return the server's answer. A list as the body is sent as lines, for `_bulk`."""
        media_type = "application/x-ndjson" if isinstance(body, list) else "application/json"
        headers = {"accept": "application/json", "content-type": media_type}
        try:
            meta, answer = self._transport.perform_request(method, target, body=body, headers=headers)
        except TransportError as error:
            raise Unavailable(f"The search server cannot be used: {_cause(error)}.") from error
        if meta.status >= 300:
            raise Refusal(meta.status, answer)
        return answer


def _cause(error: TransportError) -> str:
    if not isinstance(error, TlsError):
        return "it does not answer"
    # The transport keeps OpenSSL's reason only as text, as in `certificate verify failed: ... (_ssl.c:1006)`.
    if refused := re.search(r"certificate verify failed: (.+?)\.? \(", str(error.errors)):
        return f"its certificate is not trusted ({refused[1]})"
    return "the TLS handshake failed"
