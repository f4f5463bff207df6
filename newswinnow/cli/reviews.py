"""`newswinnow reviews`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from newswinnow.cli.corpus_options import machine
from newswinnow.cli.output import out, print_table

app = typer.Typer(help="Export the desk's reviews, or teach the model with them.", no_args_is_help=True)


@app.command()
def export() -> None:
    """Write the reviews as a corpus for `train`. It has the misleading and the credible, as JSON Lines."""
    from newswinnow.installation import Installation
    from newswinnow.reviews import corpus

    with Installation() as installation:
        sys.stdout.buffer.writelines(line.encode() for line in corpus.as_jsonl(installation.database))


@app.command()
def learn(
    folder: Annotated[Path, typer.Option("--out", metavar="DIR", help="The model folder to write.")],
    name: Annotated[str, typer.Option(help="The new domain's name.")] = "desk",
) -> None:
    """Add the reviews to the model as a new domain. The two models are compared on reviews kept aside.

    Nothing is switched.
    """
    from newswinnow.installation import Installation
    from newswinnow.reviews import learning

    with Installation() as installation, machine() as shared:
        found = learning.learn(installation, folder, name, shared["progress"])
    out.print(
        f"Stories learned from: {found.learned}. On the {found.misleading + found.credible} kept aside:"
    )
    print_table(
        ["", "model", "misleading flagged", "credible flagged", "AUC"],
        [
            (
                which,
                trial.model,
                f"{trial.misleading_flagged} of {found.misleading}",
                f"{trial.credible_flagged} of {found.credible}",
                f"{trial.auc:.3f}",
            )
            for which, trial in (("current", found.current), ("new", found.new))
        ],
    )
    low, high = found.gain
    finding = "better" if low > 0 else "worse" if high < 0 else "neither clearly better nor worse"
    out.print(f"The new model ranks them {finding} (change in AUC, 95% interval: {low:+.3f} to {high:+.3f}).")
    out.print(f"To switch, set NEWSWINNOW_MODEL={folder.absolute()}, restart, and run: newswinnow rescore")
    if found.to_calibrate:
        out.print(f"Then calibrate these languages again: {', '.join(found.to_calibrate)}.")
