"""A command says what depends on a record before it changes that record."""

import io
from contextlib import suppress

import pytest
import typer

from newswinnow.alerts import searches
from newswinnow.cli import sources as commands
from newswinnow.sources import manage
from tests.support.desk import add_user
from tests.support.installation import add_source


@pytest.mark.parametrize("at_a_terminal", [True, False])
def test_a_source_that_a_search_needs_goes_only_after_a_warning(
    one_machine, monkeypatch, capsys, at_a_terminal
):
    add_source(one_machine, name="Gazette")
    searches.save(one_machine, add_user(one_machine), "Local news", "source:Gazette")
    keyboard = io.StringIO("n\n")
    keyboard.isatty = lambda: at_a_terminal
    monkeypatch.setattr("sys.stdin", keyboard)
    monkeypatch.setattr(commands, "open_database", lambda: one_machine.database)

    with suppress(typer.Abort):
        commands.remove(["Gazette"])

    assert "which these saved searches ask for: Local news." in capsys.readouterr().err
    assert len(manage.every(one_machine.database)) == at_a_terminal
