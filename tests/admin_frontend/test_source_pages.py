"""The forms of sources say what they will do and what they did, and overwrite nothing unseen."""

import io

from newswinnow.sources import lists, manage
from tests.admin_frontend.visitors import texts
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


def test_what_a_saved_search_names_goes_only_after_a_warning(one_machine, visitor):
    source = add_source(one_machine, name="Gazette", list_name="Health watch")
    visitor.post("/searches/new", name="Health", query='list:"health watch" OR source:gazette')
    for path, form in (
        ("/lists/1", {"action": "delete"}),
        ("/sources/act", {"action": "remove", "id": source}),
    ):
        warned = visitor.post(path, **form)
        assert (warned.status_code, "would miss it: Health." in warned.text) == (409, True)
        assert visitor.submit(warned, "#insist").status_code == 303
    assert lists.every(one_machine.database) == manage.every(one_machine.database) == []


def test_a_role_given_in_bulk_overwrites_none_that_was_given_meanwhile(one_machine, visitor):
    source = add_source(one_machine, name="Gazette")
    first, second = (visitor.get("/sources") for _ in range(2))
    visitor.submit(first, ".selection", id=source, action="role", to_role="satire")
    refused = visitor.submit(second, ".selection", id=source, action="role", to_role="unreliable")
    assert "Gazette: Test Administrator changed the role field to “satire”" in texts(refused, ".problem")[0]
    visitor.submit(refused, "#insist")
    assert manage.get(one_machine.database, source).role == "unreliable"
