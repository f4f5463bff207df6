"""`newswinnow calibrate`."""

from typing import Annotated

import typer

from newswinnow.cli.corpus_options import machine
from newswinnow.cli.lifetime import interrupt_on_sigterm
from newswinnow.cli.maintenance import Wait, follow
from newswinnow.cli.output import print_table, say
from newswinnow.cli.queries import query_text

_STATES = {True: "in use", False: "not in use: made with another model"}


def calibrate(
    query: Annotated[
        list[str] | None,
        typer.Argument(metavar="QUERY", help="Articles that you trust, as in: 'language:de list:quality'."),
    ] = None,
    show: Annotated[bool, typer.Option("--list", help="Show the languages that are calibrated.")] = False,
    reset: Annotated[
        str | None, typer.Option(metavar="LANG", help="Remove a language's calibration.")
    ] = None,
    wait: Wait = True,
) -> None:
    """Set a language's threshold from articles that the desk trusts.

    It takes 50 or more in each language. Running workers follow at once, and the last 30 days' articles in
    that language are scored again.
    """
    from newswinnow.installation import Installation
    from newswinnow.pipeline import calibrating

    text = query_text(query)
    if sum(map(bool, (text, show, reset))) != 1:
        raise typer.BadParameter("give one of a QUERY, --list and --reset.")
    interrupt_on_sigterm()
    with Installation() as installation:
        if show:
            rows = [
                (each.language, each.trusted, each.made_at.date(), _STATES[each.in_use], each.query)
                for each in calibrating.calibrated_languages(installation)
            ]
            if rows:
                print_table(["language", "trusted articles", "made", "state", "query"], rows)
            else:
                say("No language is calibrated: each has the model's own threshold.")
            return
        if reset:
            languages = [reset.strip().lower()]
            calibrating.reset(installation, *languages)
        else:
            with machine() as shared:
                changes = calibrating.calibrate(installation, text, shared["progress"])
            print_table(
                ["language", "trusted articles", "flagged before", "flagged now"],
                [
                    (
                        each.language,
                        each.trusted,
                        "not scored" if each.before is None else each.before,
                        each.after,
                    )
                    for each in changes
                ],
            )
            languages = [each.language for each in changes]
        follow(lambda: calibrating.rescore_recent(installation, languages), wait)
