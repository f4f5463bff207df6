"""The forms of sources say what they will do and what they did, and overwrite nothing unseen."""

import io
import json

import pytest

from admin_frontend import protection
from newswinnow.sources import lists, manage
from newswinnow.storage import tables
from tests.admin_frontend.visitors import html, texts
from tests.support.browser import PASSWORD
from tests.support.desk import write
from tests.support.installation import add_source


def test_an_import_is_previewed_and_updates_only_what_the_preview_showed(one_machine, visitor):
    database, known = one_machine.database, add_source(one_machine, "a.example")
    table = io.BytesIO("Name;Web;Notes\nÉcho;a.example;old\nBugle;b.example;\n".encode("cp1252"))
    preview = visitor.post("/sources/import", file=(table, "outlets.csv"), list_name="Local", step="preview")
    assert texts(preview, "#columns li") == [
        'Columns read: "Name" as name, "Web" as url.',
        'Columns ignored: "Notes".',
    ]
    assert (texts(preview, "td .tag"), len(manage.every(database))) == (["Already there", "To add"], 1)

    manage.edit(database, known, name="Renamed")
    again = visitor.submit(preview, "#import", update="true")
    assert (again.status_code, "name: Renamed → Écho" in again.text) == (409, True)
    assert texts(visitor.submit(again, "#import"), "td .tag") == ["Updated", "Added"]
    assert [(each.name, each.list_name) for each in manage.every(database)] == [
        ("Écho", "Local"),
        ("Bugle", "Local"),
    ]


def test_an_old_form_of_a_source_changes_only_what_was_edited(one_machine, visitor):
    database, source = one_machine.database, add_source(one_machine, list_name="Local")
    first, second = (visitor.get(f"/sources/{source}/edit") for _ in range(2))
    lists.rename(database, 1, "Regional")
    assert visitor.submit(first, "main form.card", name="Gazette").status_code == 303
    assert [each.name for each in lists.every(database)] == ["Regional"]
    refused = visitor.submit(second, "main form.card", name="Herald")
    assert "Test Administrator changed the name field to “Gazette”" in texts(refused, ".problem")[0]


def test_a_source_can_take_the_address_of_a_removed_one(installation):
    removed, kept = add_source(installation, "a.example"), add_source(installation, "b.example")
    manage.remove(installation.database, [removed])
    assert manage.edit(installation.database, kept, url="a.example").url == "https://a.example/"


def test_messages_and_files_count_what_happened(one_machine, visitor):
    ids = [add_source(one_machine, f"{name}.example", paused=name == "a") for name in "abc"]
    manage.remove(one_machine.database, ids[2:])

    def said(action, chosen, **more):
        return texts(visitor.post("/sources/act", action=action, id=chosen, follow=True, **more), ".notice")[
            0
        ]

    assert said("crawl", ids[:1]) == "Nothing was done. 1 source cannot be crawled while paused."
    assert said("pause", ids[2:]) == "Nothing was done. 1 source had been removed."
    assert (
        said("role", ids[1:], to_role="satire") == "Changed the role of 1 source. 1 source had been removed."
    )
    assert visitor.get("/sources/export?format=text&role=satire").text == "https://b.example/\n"


def test_only_the_pages_csv_tells_excel_its_encoding(visitor, api):
    assert visitor.get("/sources/export").text == "\ufeff" + api("GET", "/sources/export")


def test_a_list_that_a_saved_search_names_goes_only_after_a_warning(one_machine, visitor, api):
    for name in "abc":
        add_source(one_machine, f"{name}.example", list_name="Health watch" if name == "c" else "Local")
    lists.create(one_machine.database, "Empty")
    visitor.post("/searches/new", name="Health", query='list:"health watch" OR list:empt*')
    api("DELETE", "/lists/1", 204)
    assert "would miss it: Health." in api("DELETE", "/lists/3", 409)["error"]["message"]
    api("DELETE", "/lists/3?force=true", 204)
    warned = visitor.post("/lists/2", action="delete")
    assert (warned.status_code, "would miss it: Health." in warned.text) == (409, True)
    assert visitor.submit(warned, "#insist").status_code == 303
    assert lists.every(one_machine.database) == []


def test_a_saved_search_loses_its_last_source_only_after_a_warning(one_machine, visitor, api):
    add_source(one_machine, "a.example", list_name="Local")
    pair = [
        add_source(one_machine, f"{name}.example", name=name, list_name="Health", tags="jabs", role="satire")
        for name in ("gazette", "herald")
    ]
    visitor.post(
        "/searches/new", name="Watch", query="list:health OR tag:jabs OR role:satire OR source:herald"
    )

    def untag(source):
        return visitor.submit(visitor.get(f"/sources/{source}/edit"), "main form.card", tags="")

    assert untag(pair[0]).status_code == 303
    assert visitor.post("/sources/act", action="move", id=pair[0], to_list=1).status_code == 303
    assert visitor.post("/sources/act", action="role", id=pair[0], to_role="ordinary").status_code == 303
    table = io.BytesIO(b"url,tags\nherald.example,other\n")
    preview = visitor.post("/sources/import", file=(table, "outlets.csv"), step="preview")
    assert "no source for tag:jabs, which these saved searches ask for: Watch." in preview.text
    for term, send in {
        "tag:jabs": lambda: untag(pair[1]),
        "list:health": lambda: visitor.post("/sources/act", action="move", id=pair[1]),
        "role:satire": lambda: visitor.post("/sources/act", action="role", id=pair[1], to_role="ordinary"),
        "source:herald": lambda: visitor.post("/sources/act", action="remove", id=pair[1]),
    }.items():
        warned = send()
        assert f"no source for {term}, which these saved searches ask for: Watch." in warned.text
        assert (warned.status_code, visitor.submit(warned, "#insist").status_code) == (409, 303)
    assert api("GET", "/searches/1")["warnings"] == [
        "There is no tag named “jabs”.",
        *(f"No source is watched for {term}." for term in ("list:health", "role:satire", "source:herald")),
    ]


def test_a_role_given_in_bulk_overwrites_none_that_was_given_meanwhile(one_machine, visitor):
    source = add_source(one_machine, name="Gazette")
    first, second = (visitor.get("/sources") for _ in range(2))
    visitor.submit(first, ".selection", id=source, action="role", to_role="satire")
    refused = visitor.submit(second, ".selection", id=source, action="role", to_role="unreliable")
    assert "Gazette: Test Administrator changed the role field to “satire”" in texts(refused, ".problem")[0]
    visitor.submit(refused, "#insist")
    assert manage.get(one_machine.database, source).role == "unreliable"


def test_a_removal_in_bulk_stops_for_a_source_that_was_changed_meanwhile(one_machine, visitor, api):
    source = add_source(one_machine, name="Gazette")
    table = visitor.get("/sources")
    api("PATCH", f"/sources/{source}", json={"list": "Local"})
    refused = visitor.submit(table, ".selection", id=source, action="remove")
    assert "Gazette: Test Administrator changed the list field to “Local”" in texts(refused, ".problem")[0]
    visitor.submit(refused, "#insist")
    assert manage.every(one_machine.database) == []


def test_an_import_through_the_api_updates_only_what_its_preview_showed(one_machine, api):
    def send(status=200, **fields):
        file = (io.BytesIO(b"url,name\na.example,Echo\n"), "outlets.csv")
        return api("POST", "/sources/import", status, data={"file": file, "update": "true", **fields})

    known = add_source(one_machine, "a.example")
    previewed = send(preview="true")["basis"]
    manage.edit(one_machine.database, known, name="Renamed")
    current = send(409, seen=json.dumps(previewed))["error"]["current"]
    assert [row["result"] for row in send(seen=json.dumps(current))["items"]] == ["updated"]


def test_resume_in_bulk_lifts_no_pause_that_came_meanwhile(one_machine, visitor):
    source = add_source(one_machine, name="Gazette", list_name="Local")
    table = visitor.get("/sources")
    visitor.post("/lists/1", action="pause")
    refused = visitor.submit(table, ".selection", id=source, action="resume")
    assert "Gazette: Test Administrator changed the paused field to yes" in texts(refused, ".problem")[0]


def test_a_move_a_new_name_and_a_preview_outlast_their_sign_in(one_machine, visitor):
    database, source = one_machine.database, add_source(one_machine, list_name="Local")
    lists.create(database, "Other")

    def send_twice(page, form, button, **typed):
        write(one_machine, tables.sessions.delete())
        door = visitor.submit(page, form, **button, **typed)
        back = visitor.submit(door, "main form", follow=True, name="Test Administrator", password=PASSWORD)
        assert [each.list_name for each in manage.every(database)] == before
        visitor.submit(back, form, **button)
        return [each.list_name for each in manage.every(database)]

    before = ["Local"]
    before = send_twice(visitor.get("/sources"), ".selection", {"action": "move"}, id=source, to_list=2)
    assert before == ["Other"]
    before = send_twice(visitor.get("/lists"), "#rename-2 form", {"action": "rename"}, name="Coast")
    assert before == ["Coast"]
    preview = visitor.submit(visitor.get("/sources/import"), "main form", text="b.example", step="preview")
    assert send_twice(preview, "#import", {}) == ["Coast", None]

    taken = visitor.submit(visitor.get("/lists"), "#rename-2 form", action="rename", name="local")
    assert html(taken).css_first("#rename-2:not([popover]) [name=name]").attributes["value"] == "local"


def test_a_source_with_a_fault_comes_back_as_it_was_typed(one_machine, visitor):
    answer = visitor.post("/sources/new", url="gazette.example", name="Gazette", interval="now and then")
    assert (answer.status_code, html(answer).css_first("#name").attributes["value"]) == (400, "Gazette")
    assert "interval is not valid" in texts(answer, "[role=alert]")[0]
    assert manage.every(one_machine.database) == []


def test_saving_a_sources_form_unchanged_changes_nothing(one_machine, visitor):
    settings = {
        "tags": "a, b c",
        "include": "*/a/* */b/*",
        "interval": "90s",
        "backfill": 0,
        "render": "never",
    }
    source = add_source(one_machine, list_name="Local", paused=True, body_selector="div > p", **settings)
    before = manage.get(one_machine.database, source)
    form = html(visitor.get(f"/sources/{source}/edit"))
    fields = {each.id: each.attributes["value"] or "" for each in form.css("main input[id]")}
    fields["render"] = form.css_first("#render option[selected]").attributes["value"]
    assert visitor.post(f"/sources/{source}/edit", **fields).status_code == 303
    assert manage.get(one_machine.database, source) == before


def test_many_sources_are_filtered_and_acted_on_at_once(one_machine, visitor):
    visitor.post(
        "/sources/import", text="\n".join(f"paper{n}.example" for n in range(60)) + "\nother.example"
    )
    visitor.post("/lists", new_name="Papers")
    visitor.post("/sources/act", action="move", to_list=1, all_matching="true", text="paper")
    visitor.post("/sources/act", action="pause", id=[1, 2])
    assert lists.every(one_machine.database) == [lists.CrawlList(1, "Papers", 60, 2, 0)]
    assert texts(visitor.get("/sources?state=paused&reverse=true"), "[data-row]") == [
        "paper1.example",
        "paper0.example",
    ]
    assert texts(visitor.get("/sources?list_id=0"), "[data-row]") == ["other.example"]
    for action, paused in (("pause", 60), ("resume", 0)):
        visitor.post("/lists/1", action=action)
        assert lists.get(one_machine.database, 1).paused == paused
    visitor.post("/lists/1", action="rename", name="Dailies")
    assert "Deleted Dailies" in visitor.post("/lists/1", action="delete", follow=True).text
    assert "Select some sources" in visitor.post("/sources/act", action="remove", follow=True).text
    visitor.post("/sources/act", action="remove", all_matching="true", text="paper")
    assert visitor.get("/sources/export?format=text").text == "https://other.example/\n"


def test_an_upload_gets_a_report_for_each_row(visitor):
    saved = (
        "\ufeffOur sources\n\nURL;Name\ngazette.example;Gazette\nnot an address;x\ngazette.example;Again\n"
    )
    report = visitor.post("/sources/import", file=(io.BytesIO(saved.encode()), "список.csv"))
    assert texts(report, "td .tag") == ["Rejected", "Added", "Already there"]
    assert texts(report, "td:first-child") == ["5", "4", "6"]


@pytest.mark.parametrize("file_format", ["csv", "xlsx", "opml", "text"])
def test_an_export_of_sources_imports_again(one_machine, visitor, file_format):
    add_source(one_machine)
    exported = visitor.get(f"/sources/export?format={file_format}")
    name = exported.headers["Content-Disposition"].split('"')[1]
    assert texts(visitor.post("/sources/import", file=(io.BytesIO(exported.data), name)), "td .tag") == [
        "Already there"
    ]


def test_an_upload_past_the_limit_is_refused(visitor):
    answer = visitor.post("/sources/import", file=(io.BytesIO(b"a" * protection.MAX_BODY_BYTES), "a.csv"))
    assert (answer.status_code, "at most 10 MB" in answer.text) == (413, True)
