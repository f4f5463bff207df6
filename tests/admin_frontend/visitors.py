"""Clients of the application, without a server, and a stand-in for the model."""

from selectolax.lexbor import LexborHTMLParser

from detector import Status, Verdict
from newswinnow.accounts import tokens, users
from newswinnow.errors import NotFound
from tests.support.browser import PASSWORD


def user_in(app, role):
    database, name = app.extensions["installation"].database, f"Test {role.title()}"
    try:
        return users.named(database, name)
    except NotFound:
        return users.add(database, name, PASSWORD, role)


def html(response):
    return LexborHTMLParser(response.text)


def texts(response, selector):
    return [" ".join(node.text().split()) for node in html(response).css(selector)]


def link(response, text):
    [address] = {each.attributes["href"] for each in html(response).css("a") if each.text().strip() == text}
    return address


class Visitor:
    """Keeps cookies, and sends forms with their CSRF token. Without a role it is not signed in."""

    def __init__(self, app, role=None):
        user_in(app, "administrator")
        self.client = app.test_client()
        self.get = self.client.get
        if role:
            assert self.post("/sign-in", name=user_in(app, role).name, password=PASSWORD).status_code == 303

    def csrf_token(self):
        return html(self.get("/sign-in")).css_first("[name=csrf_token]").attributes["value"]

    def post(self, path, /, follow=False, **form):
        return self.client.post(path, data={"csrf_token": self.csrf_token(), **form}, follow_redirects=follow)

    def submit(self, page, selector, /, follow=False, **typed):
        """Send a form of a page that was loaded earlier, as a browser would. None unticks a box."""
        form = html(page).css_first(selector)
        fields = {name: value for name, value in (_filled_in(form) | typed).items() if value is not None}
        action = form.attributes.get("action") or page.request.full_path
        return self.client.post(action, data=fields, follow_redirects=follow)


def _filled_in(form):
    fields = {}
    for node in form.css("input[name], select[name], textarea[name]"):
        name, attributes = node.attributes["name"], node.attributes
        if node.tag == "select":
            fields[name] = (node.css_first("[selected]") or node.css_first("option")).attributes[
                "value"
            ] or ""
        elif node.tag == "textarea":
            fields[name] = node.text()
        elif attributes.get("type") not in ("checkbox", "radio") or "checked" in attributes:
            fields[name] = attributes.get("value") or ""
    return fields


class Program:
    def __init__(self, app, role):
        self.token = tokens.create(app.extensions["installation"].database, user_in(app, role), "tests")
        self.client = app.test_client()
        self.client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {self.token}"

    def __call__(self, method, path, status=200, **request):
        response = self.client.open(f"/api/v1{path}", method=method, **request)
        assert response.status_code == status, response.text
        return response.json if response.is_json and response.data else response.text


class KeywordDetector:
    """Flags the texts that speak of a reservoir."""

    version = "keyword-model"

    def use_calibrations(self, calibrations):
        """It has no threshold to move."""

    def score(self, given):
        flags = ["reservoir" in text for text in given]
        return [Verdict(Status.SCORED, self.version, 0.9 if flag else 0.1, flag) for flag in flags]
