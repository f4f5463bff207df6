"""Saved searches, beats and destinations, in the pages and the API."""

from newswinnow.alerts import destinations, searches
from tests.admin_frontend.visitors import Program, Visitor, texts, user_in
from tests.support.alerting import MailServer, run
from tests.support.desk import Webhook, add_story
from tests.support.installation import add_source

FORM = "main form.card"


def test_each_page_says_which_destination_fails_since_when_and_what_waits(app, one_machine, visitor):
    with MailServer() as smtp:
        smtp.closed = {"gone@desk.example"}
        mail = destinations.add(one_machine.database, "Mail", smtp.url("to=gone@desk.example,a@desk.example"))
        searches.save(one_machine, user_in(app, "analyst").id, "All", "", mail.id)
        for seed in (1, 2):
            add_story(one_machine, seed)
        run(one_machine)
        tried = visitor.submit(visitor.get("/destinations"), "[action$=test]")
    assert "reached 1 of 2 recipients. gone@desk.example was refused" in texts(tried, ".problem")[0]
    analyst = Visitor(app, "analyst")
    for page in (analyst.get("/searches"), analyst.get("/dashboard"), visitor.get("/destinations")):
        [said] = texts(page, "p.trouble")
        assert said.startswith("Mail began to fail ")
        assert (
            "gone@desk.example was refused with SMTP status 550. 2 alerts wait, and the next try is" in said
        )


def test_a_misspelt_list_is_named_when_it_is_saved_and_afterwards(one_machine, visitor, api):
    add_source(one_machine, list_name="Health")
    saved = visitor.submit(visitor.get("/searches/new"), FORM, follow=True, name="Jabs", query="list:helth")
    warning = "There is no list named “helth”. Did you mean list:Health?"
    assert texts(saved, ".notice") == [f"Saved Jabs. {warning}"]
    assert texts(visitor.get("/searches"), ".trouble") == api("GET", "/searches/1")["warnings"] == [warning]


def test_a_form_that_is_sent_twice_saves_one_search(one_machine, visitor):
    page = visitor.get("/searches/new?query=dam&min_outlets=4")
    for _ in range(2):
        visitor.submit(page, FORM, name="Dams")
    assert [each.min_outlets for each in searches.every(one_machine.database)] == [4]


def test_a_beat_is_its_members_to_change_and_warns_before_it_goes(app, one_machine, api, visitor):
    analyst, member = user_in(app, "analyst"), Program(app, "analyst")
    new = {"name": "Water", "query": "reservoir"}
    api("POST", "/searches", 409, json=new | {"member_ids": [user_in(app, "viewer").id]})
    api("POST", "/searches", 404, json=new | {"member_ids": [99]})
    beat = api("POST", "/searches", 201, json=new | {"member_ids": [analyst.id]})
    assert beat["members"] == [{"id": analyst.id, "name": analyst.name}]
    assert [each.name for each in searches.beats_of(one_machine.database, analyst.id)] == ["Water"]

    assert api("DELETE", "/searches/1", 409)["error"]["message"] == "Water is the beat of Test Analyst."
    assert visitor.submit(visitor.get("/searches/1"), "[action$=delete]").status_code == 409
    assert member("PATCH", "/searches/1", json={"member_ids": []})["members"] == []
    member("PATCH", "/searches/1", 403, json={"name": "Mine"})
    assert searches.beats_of(one_machine.database, analyst.id) == []


def test_a_destination_is_tested_and_its_address_never_shown(visitor):
    with Webhook() as hook:
        visitor.post("/destinations", name="Chat", url=hook.url)
        assert "was delivered" in visitor.post("/destinations/1/test", follow=True).text
        visitor.post("/destinations/1", name="Desk chat", url="")
        hook.status = 500
        assert visitor.post("/destinations/1/test").status_code == 400
    assert [message["title"] for message in hook.received] == ["A test from newswinnow"]
    for path in ("/destinations", "/destinations/1", "/searches/new"):
        assert "Desk chat" in visitor.get(path).text
        assert "secret-token" not in visitor.get(path).text
