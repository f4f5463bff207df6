"""Two people with the same form open."""

import pytest

from newswinnow.accounts import users
from newswinnow.alerts import destinations, searches
from tests.admin_frontend.visitors import html, texts, user_in

FORM = "main form.card"


@pytest.fixture
def analyst(app):
    return user_in(app, "analyst")


def test_a_form_changes_only_what_was_edited(one_machine, visitor, analyst):
    first, second = (visitor.get(f"/users/{analyst.id}") for _ in range(2))
    visitor.submit(first, FORM, disabled="true")
    assert visitor.submit(second, FORM, role="viewer").status_code == 303
    after = users.get(one_machine.database, analyst.id)
    assert (after.role, after.disabled) == ("viewer", True)


@pytest.mark.parametrize("form", ["#insist", FORM])
def test_a_clash_says_who_did_what_keeps_the_input_and_can_be_overruled(one_machine, visitor, analyst, form):
    first, second = (visitor.get(f"/users/{analyst.id}") for _ in range(2))
    visitor.submit(first, FORM, role="viewer", disabled="true")
    refused = visitor.submit(second, FORM, role="administrator")
    assert refused.status_code == 409
    assert "Test Administrator changed the role field to “viewer”" in texts(refused, ".problem")[0]
    assert html(refused).css_first("#role [selected]").attributes["value"] == "administrator"
    assert html(refused).css_first("#insist a").attributes["href"] == f"/users/{analyst.id}"
    assert users.get(one_machine.database, analyst.id).role == "viewer"

    assert visitor.submit(refused, form).status_code == 303
    after = users.get(one_machine.database, analyst.id)
    assert (after.role, after.disabled) == ("administrator", True)


def test_a_form_that_comes_back_with_a_fault_keeps_its_basis(one_machine, visitor, analyst):
    page = visitor.get(f"/users/{analyst.id}")
    users.change(one_machine.database, analyst.id, disabled=True)
    refused = visitor.submit(page, FORM, password="short")
    assert refused.status_code == 400
    assert visitor.submit(refused, FORM, password="a longer password").status_code == 303
    assert users.get(one_machine.database, analyst.id).disabled


@pytest.fixture
def search(one_machine, analyst):
    chat = destinations.add(one_machine.database, "Chat", "json://127.0.0.1/never-sent-to")
    return searches.save(one_machine, analyst.id, "Water", "reservoir", chat.id)


def test_two_edits_of_a_saved_search_both_stand_unless_they_meet(one_machine, visitor, analyst, search):
    first, second, third = (visitor.get(f"/searches/{search.id}") for _ in range(3))
    visitor.submit(first, FORM, query="dam", member_ids=analyst.id)
    visitor.submit(second, FORM, name="Dams")
    refused = visitor.submit(third, FORM, member_ids=user_in(visitor.client.application, "administrator").id)
    assert "changed the members field to Test Analyst" in texts(refused, ".problem")[0]
    assert [each.parent.text().strip() for each in html(refused).css("[checked][name=member_ids]")] == [
        "Test Administrator"
    ]
    after = searches.get(one_machine.database, search.id)
    assert (after.name, after.query, after.member_ids) == ("Dams", "dam", [analyst.id])


def test_a_feed_that_someone_has_just_renewed_is_not_renewed_unseen(one_machine, visitor, search):
    page = visitor.get(f"/searches/{search.id}")
    renewed = searches.renew_token(one_machine.database, search.id)
    refused = visitor.submit(page, "[action$=renew]")
    assert "changed the feed field to a new address" in texts(refused, ".problem")[0]
    assert searches.get(one_machine.database, search.id).token == renewed.token
    assert visitor.submit(refused, "#insist").status_code == 303
    assert searches.get(one_machine.database, search.id).token != renewed.token


def test_a_deletion_stops_for_a_newer_edit_and_then_for_what_depends_on_it(one_machine, visitor, search):
    page = visitor.get("/destinations")
    destinations.edit(one_machine.database, search.destination_id, name="Newsroom")
    stale = visitor.submit(page, "[action$=delete]")
    assert "the name field to “Newsroom”" in texts(stale, ".problem")[0]
    needed = visitor.submit(stale, "#insist")
    assert "these searches would notify nobody: Water." in texts(needed, ".problem")[0]
    deleted = visitor.submit(needed, "#insist", follow=True)
    assert texts(deleted, ".notice") == ["Deleted Newsroom. 1 search notifies nobody now."]


@pytest.mark.parametrize(
    ("path", "change"),
    [("/searches/1", {"query": "dam"}), ("/destinations/1", {"url": "json://127.0.0.1/other"})],
)
def test_the_api_answers_409_to_a_write_on_what_has_changed(api, search, path, change):
    [seen] = api("GET", path.removesuffix("/1"))["items"]
    api("PATCH", path, json=change | {"seen": seen})
    later = {name: f"{value}2" for name, value in change.items()}
    error = api("PATCH", path, 409, json=later | {"seen": seen})["error"]
    assert error["message"].startswith("Test Administrator changed the ")
    api("DELETE", path, 409, json={"seen": seen})
    api("DELETE", f"{path}?force=true", 204, json={"seen": seen | error["current"]})


def test_the_api_deletes_no_destination_that_a_search_notifies_unasked(api, search):
    assert "would notify nobody: Water." in api("DELETE", "/destinations/1", 409)["error"]["message"]
    api("DELETE", "/searches/1", 204)
    api("DELETE", "/destinations/1", 204)


def test_a_form_whose_record_has_gone_shows_what_was_typed(one_machine, visitor, search):
    page = visitor.get(f"/searches/{search.id}")
    searches.delete(one_machine.database, search.id)
    gone = visitor.submit(page, FORM, query="an hour’s work")
    assert gone.status_code == 404
    assert "an hour’s work" in texts(gone, "#typed dd")
