import logging
import re

import pytest

from admin_frontend import create_app
from newswinnow.accounts import attempts, setup, users
from newswinnow.installation import Installation
from tests.admin_frontend.visitors import Program, Visitor, html, texts
from tests.support.browser import PASSWORD
from tests.support.installation import local_settings

# Spelled out apart from the views: any other read takes a viewer, and any other write an analyst.
LEAST_ROLES = {
    None: r"(GET|POST) /(setup|sign-in)|GET /(visit/.*|static/.*|feeds/.*|health/.*|api/v1/openapi.json)",
    "viewer": r"POST /(sign-out|account/.*)",
    "analyst": r"GET (/sources/(new|import|.*/edit)|/searches/.+|.*/previews/.*|/api/v1/destinations)"
    r"|GET /factchecks/(new|.*/edit|pages/.+)|GET /next",
    "administrator": r"\w+ (/api/v1)?/(users|destinations|jobs/replay).*",
}
RANKS = [None, "viewer", "analyst", "administrator"]


def routes(app):
    """Reads go to record 1, and writes to one that does not exist."""
    for rule in sorted(app.url_map.iter_rules(), key=lambda rule: rule.rule == "/sign-out"):
        for method in rule.methods - {"HEAD", "OPTIONS"}:
            path = rule.rule.replace("<path:filename>", "style.css")
            path = re.sub("<.*?>", "1" if method == "GET" else "999999", path)
            usual = "viewer" if method == "GET" else "analyst"
            named = (role for role, paths in LEAST_ROLES.items() if re.fullmatch(paths, f"{method} {path}"))
            yield method, path, next(named, usual)


@pytest.mark.parametrize("role", RANKS)
def test_every_route_admits_its_roles_and_no_other(app, newsroom, role):
    visitor = Visitor(app, role)
    program = Program(app, role).client if role else app.test_client()
    form = {"csrf_token": visitor.csrf_token()}
    walked = list(routes(app))
    assert len(walked) > 90
    for method, path, least in walked:
        for_programs = path.startswith(("/api/v1/", "/metrics"))
        client, data = (program, None) if for_programs else (visitor.client, form)
        response = client.open(path, method=method, data=data if method != "GET" else None)
        sent_to_sign_in = (response.location or "").startswith("/sign-in") and response.status_code == 302
        status, route = response.status_code, f"{method} {path}"
        if RANKS.index(role) >= RANKS.index(least):
            assert status not in (401, 403, 500), route
            assert least is None or not sent_to_sign_in, route
        elif role:
            assert status == 403, route
        else:
            assert status == 401 if for_programs else sent_to_sign_in, route
        assert "default-src 'none'" in response.headers["Content-Security-Policy"], route
        assert response.headers["Referrer-Policy"] == "no-referrer", route


def test_every_form_needs_its_own_sessions_csrf_token(app, visitor):
    foreign = Visitor(app, "analyst").csrf_token()
    for method, path, _ in routes(app):
        if method != "GET" and not path.startswith("/api/v1/"):
            for form in ({}, {"csrf_token": foreign}):
                assert "out of date" in visitor.client.post(path, data=form).text, path


def test_a_cookie_opens_no_api_and_a_token_no_page(visitor, api):
    assert visitor.get("/api/v1/me").status_code == 401
    assert api.client.get("/search").status_code == 302


def test_a_link_cannot_fill_in_a_forms_fields(app, visitor, one_machine):
    viewer = Visitor(app, "viewer")
    before = users.named(one_machine.database, "Test Viewer")
    address = f"/users/{before.id}?role=administrator&password=chosen+by+a+stranger"
    assert texts(visitor.get(address), "option[selected]") == ["Viewer: reads and exports"]
    assert visitor.post(address, role="viewer").status_code == 303
    assert users.get(one_machine.database, before.id) == before
    assert viewer.get("/").status_code == 200


def test_the_first_administrator_needs_the_logged_token_which_outlasts_a_restart(one_machine, caplog):
    caplog.set_level(logging.INFO)
    client, _ = (create_app(one_machine, "http://127.0.0.1:8000").test_client() for _ in range(2))
    first, second = re.findall(r"http://127.0.0.1:8000/setup\?code=(\S+)", caplog.text)
    assert first == second
    page = client.get("/search", follow_redirects=True)
    assert first not in page.text
    form = {"csrf_token": html(page).css_first("[name=csrf_token]").attributes["value"]}
    form |= {"name": "first", "password": PASSWORD}
    assert client.post("/setup", data=form | {"code": ""}).status_code == 400
    assert setup.is_needed(one_machine.database)
    assert client.post("/setup", data=form | {"code": first}).status_code == 303
    assert client.get("/users").status_code == 200
    assert client.get("/setup").location == "/sign-in"


def test_a_copy_of_the_cookie_ends_with_its_session(app, visitor):
    copy = app.test_client()
    copy.set_cookie("newswinnow", visitor.client.get_cookie("newswinnow").value)
    assert copy.get("/").status_code == 200
    visitor.post("/sign-out")
    assert copy.get("/").status_code == 302


def test_a_new_password_needs_the_old_one_and_ends_the_other_sessions(app, visitor):
    elsewhere = Visitor(app, "administrator")
    assert visitor.post("/account/password", current="a guess", password="a new password").status_code == 400
    assert visitor.post("/account/password", current=PASSWORD, password="a new password").status_code == 303
    assert [each.get("/").status_code for each in (visitor, elsewhere)] == [200, 302]


def test_a_token_is_shown_once_and_can_be_revoked(app, visitor):
    token = (
        html(visitor.post("/account/tokens", label="a script")).css_first("#new_token").attributes["value"]
    )
    headers = {"Authorization": f"Bearer {token}"}
    assert token not in visitor.get("/account").text
    assert app.test_client().get("/api/v1/me", headers=headers).json["name"] == "Test Administrator"
    visitor.post("/account/tokens/1/revoke")
    assert app.test_client().get("/api/v1/me", headers=headers).status_code == 401


def test_wrong_passwords_are_limited(app):
    visitor = Visitor(app)
    for _ in range(attempts.FOR_NAME_FROM_CLIENT):
        assert visitor.post("/sign-in", name="Test Administrator", password="a guess").status_code == 400
    refused = visitor.post("/sign-in", name="Test Administrator", password=PASSWORD)
    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "900")


def test_signing_in_leads_back_to_the_wanted_page_but_never_off_the_site(app):
    visitor = Visitor(app)
    credentials = {"name": "Test Administrator", "password": PASSWORD}
    assert visitor.post(visitor.get("/search?q=a+b").location, **credentials).location == "/search?q=a+b"
    for elsewhere in ("//other.example", "https://other.example", "/\\other.example", "/\t/other.example"):
        assert visitor.post("/sign-in", next=elsewhere, **credentials).location == "/"


@pytest.mark.parametrize(
    ("reached_by", "public_url", "secure"),
    [("http", None, False), ("https", None, True), ("http", "https://desk.example", True)],
)
def test_cookies_are_secure_wherever_the_site_is(tmp_path, reached_by, public_url, secure):
    with Installation(local_settings(tmp_path, public_url=public_url)) as installation:
        client = create_app(installation, "").test_client()
        cookie = client.get("/setup", base_url=f"{reached_by}://desk.example").headers["Set-Cookie"]
    assert ("Secure" in cookie, "HttpOnly" in cookie, "SameSite=Lax" in cookie) == (secure, True, True)


def test_a_session_holds_on_another_web_process(one_machine, visitor):
    other = create_app(one_machine, "").test_client()
    other.set_cookie("newswinnow", visitor.client.get_cookie("newswinnow").value)
    assert other.get("/account").status_code == 200


def test_a_saved_search_and_its_feed_belong_to_their_owner(app, api, visitor):
    feed = api("POST", "/searches", 201, json={"name": "Mine", "query": "bridge"})["feed"]
    analyst, program = Visitor(app, "analyst"), Program(app, "analyst")
    assert feed in visitor.get("/searches").text
    assert feed not in analyst.get("/searches").text
    assert program("GET", "/searches/1")["feed"] is None
    assert {analyst.post(f"/searches/1{act}").status_code for act in ("", "/renew", "/delete")} == {403}
    program("PATCH", "/searches/1", 403, json={})
    program("POST", "/searches/1/renew", 403)
    program("DELETE", "/searches/1", 403)
    assert app.test_client().get(feed).mimetype == "application/atom+xml"
    visitor.post("/searches/1/renew")
    assert app.test_client().get(feed).status_code == 404


def test_only_the_demos_own_link_signs_a_visitor_in(app, one_machine):
    stranger = Visitor(app)
    assert stranger.get("/visit/Test Administrator/guess").status_code == 404
    code = setup.admit_visitor(one_machine.database, users.named(one_machine.database, "Test Administrator"))
    assert stranger.get(f"/visit/Test Administrator/{code}x").status_code == 404
    assert stranger.get("/users").status_code == 302

    stranger.get(f"/visit/Test Administrator/{code}")

    assert stranger.get("/users").status_code == 200
