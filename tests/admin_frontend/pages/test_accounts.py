"""Sign-ins that end at a bad moment, second tabs, reloads and one's own role."""

import pytest

from newswinnow.accounts import tokens, users
from newswinnow.alerts import searches
from newswinnow.storage import tables
from tests.admin_frontend.visitors import Program, Visitor, html, texts, user_in
from tests.support.browser import PASSWORD
from tests.support.deciding import assign_story
from tests.support.desk import add_story, write

FORM = "main form.card"


def value(response, selector):
    return html(response).css_first(selector).attributes["value"]


@pytest.mark.parametrize("cookie_is_gone", [False, True])
def test_a_form_comes_back_as_typed_after_its_sign_in_has_ended(app, one_machine, visitor, cookie_is_gone):
    page, me = visitor.get("/searches/new?query=dam"), user_in(app, "administrator")
    write(one_machine, tables.sessions.delete())
    if cookie_is_gone:
        visitor.client.delete_cookie("newswinnow")
    door = visitor.submit(page, FORM, name="Dämme <b>", query='"big dam"', member_ids=me.id)
    door = visitor.submit(door, FORM, name=me.name, password="a mistyped password")
    back = visitor.submit(door, FORM, follow=True, password=PASSWORD)
    assert (value(back, "#name"), value(back, "#query")) == ("Dämme <b>", '"big dam"')
    assert searches.every(one_machine.database) == []

    visitor.submit(back, FORM)
    [saved] = searches.every(one_machine.database)
    assert (saved.name, saved.query, saved.member_ids) == ("Dämme <b>", '"big dam"', [me.id])
    assert value(visitor.get("/searches/new?query=dam"), "#name") == ""


def test_a_form_from_before_a_sign_in_on_another_tab_comes_back_too(app, visitor):
    page = visitor.get("/users")
    visitor.post("/sign-in", name="Test Administrator", password=PASSWORD)
    back = visitor.submit(page, FORM, follow=True, name="Newcomer", password="their own password")
    assert value(back, "#name") == "Newcomer"
    assert "their own password" not in back.text


def test_a_draft_is_shown_to_nobody_else_and_holds_no_password(app, one_machine, visitor):
    page = visitor.get("/users")
    write(one_machine, tables.sessions.delete())
    door = visitor.submit(page, FORM, name="Newcomer", password="their own password")
    assert "their own password" not in door.text
    other = visitor.submit(door, FORM, name=user_in(app, "analyst").name, password=PASSWORD)
    assert other.location == "/"

    unsigned = Visitor(app).post("/users", name="Planted", form_page="/users", form_user="1")
    assert unsigned.status_code == 302


def test_signing_out_after_the_sign_in_has_ended_leaves_nothing_to_return_to(one_machine, visitor):
    page = visitor.get("/account")
    write(one_machine, tables.sessions.delete())
    assert visitor.submit(page, "[action$=sign-out]").location == "/sign-in"


def test_signing_in_on_a_second_tab_leads_in(app):
    visitor = Visitor(app)
    tabs = [visitor.get("/sign-in?next=/account") for _ in range(2)]
    answers = [visitor.submit(tab, FORM, name="Test Administrator", password=PASSWORD) for tab in tabs]
    assert [(each.status_code, each.location) for each in answers] == [(303, "/account")] * 2


def test_a_reload_after_create_token_makes_no_second_one(app, one_machine, visitor):
    page = visitor.get("/account")
    first, again = (visitor.submit(page, "[action$=tokens]", label="Notebook") for _ in range(2))
    assert value(first, "#new_token") not in again.text
    assert "You have a token for “Notebook” already" in texts(again, ".problem")[0]
    assert len(tokens.of_user(one_machine.database, user_in(app, "administrator"))) == 1


def test_an_administrator_revokes_anyones_token(app, visitor):
    program = Program(app, "analyst")
    page = visitor.get(f"/users/{user_in(app, 'analyst').id}")
    visitor.submit(page, "[action$=revoke]")
    program("GET", "/me", 401)


@pytest.mark.parametrize(
    ("change", "said"),
    [({"role": "analyst"}, "Your role is analyst."), ({"disabled": "true"}, "you are signed out.")],
)
def test_an_administrator_who_steps_down_lands_on_a_page_they_may_see(
    app, one_machine, visitor, change, said
):
    users.add(one_machine.database, "Successor", PASSWORD, "administrator")
    page = visitor.get(f"/users/{user_in(app, 'administrator').id}")
    after = visitor.submit(page, FORM, follow=True, **change)
    assert after.status_code == 200
    assert texts(after, ".notice")[0].endswith(said)


def test_a_new_password_lifts_the_lock(app, visitor):
    locked, analyst = Visitor(app), user_in(app, "analyst")
    tries = [locked.post("/sign-in", name=analyst.name, password="wrong").status_code for _ in range(6)]
    assert tries[-2:] == [400, 429]
    visitor.submit(visitor.get(f"/users/{analyst.id}"), FORM, password="a fresh password")
    assert locked.post("/sign-in", name=analyst.name, password="a fresh password").status_code == 303


def test_disabling_a_user_first_says_what_depends_on_them(app, one_machine, visitor):
    analyst = user_in(app, "analyst")
    searches.save(one_machine, analyst.id, "Water", "reservoir", member_ids=[analyst.id])
    assign_story(one_machine.database, add_story(one_machine, 1), analyst.id, analyst.id)
    warned = visitor.submit(visitor.get(f"/users/{analyst.id}"), FORM, disabled="true")
    for loss in (
        "assigned to them (1) return",
        "Nobody else works these beats: Water.",
        "The feeds of their",
    ):
        assert loss in texts(warned, ".problem")[0]
    assert not users.get(one_machine.database, analyst.id).disabled
    visitor.submit(warned, "#insist")
    assert users.get(one_machine.database, analyst.id).disabled
