"""Two people with the same form open."""

import pytest

from newswinnow.accounts import users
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
