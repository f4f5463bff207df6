"""An analyst at a running web process, signed in for the pages and with a token for the API."""

import re
import secrets
from contextlib import suppress
from typing import Any

import requests

from newswinnow.accounts import tokens, users
from newswinnow.installation import Installation
from tests.support.commands import eventually


class Analyst:
    def __init__(self, installation: Installation, port: int) -> None:
        name, password = f"benchmark-{secrets.token_hex(4)}", secrets.token_hex(16)
        user = users.add(installation.database, name, password, users.Role.ADMINISTRATOR)
        self._origin, self._session = f"http://127.0.0.1:{port}", requests.Session()
        self._session.headers["Authorization"] = f"Bearer {tokens.create(installation.database, user, name)}"
        eventually(self._is_served)
        self.submit("/sign-in", name=name, password=password)

    def ask(self, path: str, method: str = "GET", **options: object) -> requests.Response:
        """Raises `requests.HTTPError` on an error, or on a redirect to the sign-in page."""
        answer = self._session.request(method, self._origin + path, **options)
        if not answer.ok or (answer.history and "/sign-in" in answer.url):
            raise requests.HTTPError(f"{answer.status_code} at {answer.url}: {answer.text[:300]}")
        return answer

    def lines(self, path: str) -> int:
        """Read an answer of any length."""
        return sum(chunk.count(b"\n") for chunk in self.ask(path, stream=True).iter_content(1 << 16))

    def submit(
        self, path: str, action: str | None = None, files: dict[str, Any] | None = None, /, **fields: str
    ) -> requests.Response:
        """Open a page, and send its form: to the page's own address, unless there is an `action`."""
        token = re.search(r'name="csrf_token" value="(.+?)"', self.ask(path).text)[1]
        return self.ask(action or path, "POST", data={"csrf_token": token, **fields}, files=files)

    def _is_served(self) -> bool:
        with suppress(requests.ConnectionError):
            return self.ask("/health/live").ok
        return False
