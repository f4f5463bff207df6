"""What guards every request and answer: cookies, CSRF, limits of size, and the browser's policies."""

from flask import Flask, Response, g, request
from flask.sessions import SecureCookieSessionInterface
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError, CSRFProtect

from admin_frontend import drafts
from admin_frontend.access import for_programs
from newswinnow.accounts import sessions, setup
from newswinnow.errors import InvalidInput
from newswinnow.sources.files.importing import MAX_BYTES

MAX_BODY_BYTES = MAX_BYTES + 1_000_000  # the longest list of sources, and the form around it

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class _Cookies(SecureCookieSessionInterface):
    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure or super().get_cookie_secure(app)


def install(app: Flask) -> None:
    installation = app.extensions["installation"]
    settings = installation.settings
    app.session_interface = _Cookies()
    app.config.update(
        SECRET_KEY=settings.secret_key or setup.session_secret(installation.database),
        SESSION_COOKIE_NAME="newswinnow",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=(settings.public_url or "").lower().startswith("https:"),
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=sessions.LIFETIME,
        MAX_CONTENT_LENGTH=MAX_BODY_BYTES,
        MAX_FORM_MEMORY_SIZE=MAX_BODY_BYTES,
        WTF_CSRF_CHECK_DEFAULT=False,
        WTF_CSRF_TIME_LIMIT=None,  # a page may stay open as long as its session lasts
        WTF_CSRF_SSL_STRICT=False,  # that check needs a referrer, and these pages send none
    )
    csrf = CSRFProtect(app)

    @app.before_request
    def refuse_nul() -> None:
        typed = [request.path, *request.args.values(), *request.form.values()]
        if any("\0" in text for text in typed):  # PostgreSQL cannot hold one
            raise InvalidInput("A request cannot hold a NUL character.")

    @app.before_request
    def check_csrf() -> ResponseReturnValue | None:
        try:
            if request.endpoint and not for_programs():
                csrf.protect()
        except CSRFError:
            # The form may be from before its author signed in again, in another tab.
            if g.get("user") and (way_back := drafts.resume(drafts.posted(), g.user)):
                return way_back
            raise
        return None

    app.after_request(_add_headers)


def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    if request.is_secure:
        response.headers["Strict-Transport-Security"] = "max-age=31536000"
    return response
