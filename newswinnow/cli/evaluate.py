"""`newswinnow evaluate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from detector import defaults
from newswinnow.cli import corpus_options as shared
from newswinnow.cli import output
from newswinnow.errors import InvalidInput

if TYPE_CHECKING:
    from detector.papers.evaluation import Evaluation

app = typer.Typer(help="Rebuild the papers' tables on labelled corpora.", no_args_is_help=True)


def _made(folder: Path) -> Path:
    """Make the folder for the report before the run, which may take hours."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InvalidInput(f"The folder {folder} cannot be made: {error.strerror}.") from error
    return folder


Out = Annotated[Path, typer.Option(metavar="DIR", help="The folder for the JSON and the HTML report.")]
Raw = Annotated[bool, typer.Option("--raw", help="Leave the texts uncleaned, as the papers do.")]
RandomOnly = Annotated[
    bool, typer.Option("--random-only", help="Skip the tests on unseen publishers and on a corpus left out.")
]
Rounds = Annotated[int, typer.Option(min=1, metavar="N", help="Splits of each kind.")]
_OUT = Path("evaluation")


@app.command()
def committee(
    corpora: shared.Corpora,
    out: Out = _OUT,
    labels: shared.Labels = None,
    per_class: shared.PerClass = None,
    encoder: shared.Encoder = defaults.DISTILBERT,
    max_tokens: shared.MaxTokens = defaults.MAX_TOKENS,
    raw: Raw = False,
    random_only: RandomOnly = False,
    seed: shared.Seed = 0,
) -> None:
    """Tables 2 to 4 and Figure 4 of the committee paper. Each corpus is a domain."""
    read, folder = shared.read(corpora, labels, per_class, seed), _made(out)

    from detector.encoders import EncoderSpec
    from detector.papers.evaluation import Study, evaluate_committee

    with shared.machine() as machine:
        study = Study(read, raw=raw, random_only=random_only, seed=seed, **machine)
        report = evaluate_committee(study, EncoderSpec(encoder, max_tokens=max_tokens))
    _publish(report, folder, "committee")


@app.command()
def misrobaerta(
    corpora: shared.Corpora,
    out: Out = _OUT,
    labels: shared.Labels = None,
    per_class: shared.PerClass = None,
    roberta: shared.Encoder = defaults.ROBERTA,
    bart: shared.Bart = defaults.BART,
    max_tokens: shared.MaxTokens = defaults.MAX_TOKENS,
    fakebert: Annotated[bool, typer.Option("--fakebert", help="Add FakeBERT.")] = False,
    bert: Annotated[
        str, typer.Option(metavar="NAME", help="The checkpoint of FakeBERT's token embeddings.")
    ] = defaults.BERT,
    fine_tune: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="Add a fine-tuned checkpoint, or `all` 21 of Table 5. Can be repeated."
        ),
    ] = None,
    fine_tune_epochs: Annotated[
        int, typer.Option(min=1, metavar="N", help="The most epochs.")
    ] = defaults.FINE_TUNE_EPOCHS,
    rounds: Rounds = defaults.ROUNDS,
    raw: Raw = False,
    random_only: RandomOnly = False,
    seed: shared.Seed = 0,
) -> None:
    """Table 6 of the MisRoBÆRTa paper. The corpora are pooled, and each label is a class."""
    read, folder = shared.read(corpora, labels, per_class, seed, types=True), _made(out)

    from detector.encoders import EncoderSpec
    from detector.papers.baselines.finetuned import TABLE_5
    from detector.papers.evaluation import Study, evaluate_misrobaerta

    checkpoints = [name for each in fine_tune or [] for name in (TABLE_5 if each == "all" else [each])]
    with shared.machine() as machine:
        report = evaluate_misrobaerta(
            Study(read, raw=raw, random_only=random_only, seed=seed, **machine),
            bart=EncoderSpec(bart, max_tokens=max_tokens),
            roberta=EncoderSpec(roberta, max_tokens=max_tokens),
            fakebert_on=EncoderSpec(bert, max_tokens=max_tokens) if fakebert else None,
            fine_tune=[EncoderSpec(name, max_tokens=max_tokens) for name in checkpoints],
            fine_tune_epochs=fine_tune_epochs,
            rounds=rounds,
        )
    _publish(report, folder, "misrobaerta")


@app.command()
def ablation(
    corpora: shared.Corpora,
    out: Out = _OUT,
    labels: shared.Labels = None,
    per_class: shared.PerClass = None,
    roberta: shared.Encoder = defaults.ROBERTA,
    bart: shared.Bart = defaults.BART,
    max_tokens: shared.MaxTokens = defaults.MAX_TOKENS,
    one_at_a_time: Annotated[
        bool, typer.Option("--one-at-a-time", help="Vary one setting at a time: 10 networks, not 162.")
    ] = False,
    rounds: Rounds = defaults.ROUNDS,
    raw: Raw = False,
    random_only: RandomOnly = False,
    seed: shared.Seed = 0,
) -> None:
    """Tables 7 and 8 of the MisRoBÆRTa paper. They vary the network's cells, units and layers."""
    read, folder = shared.read(corpora, labels, per_class, seed, types=True), _made(out)

    from detector.encoders import EncoderSpec
    from detector.papers.evaluation import Study, evaluate_ablation

    with shared.machine() as machine:
        report = evaluate_ablation(
            Study(read, raw=raw, random_only=random_only, seed=seed, **machine),
            bart=EncoderSpec(bart, max_tokens=max_tokens),
            roberta=EncoderSpec(roberta, max_tokens=max_tokens),
            every_combination=not one_at_a_time,
            rounds=rounds,
        )
    _publish(report, folder, "ablation")


def _publish(report: "Evaluation", folder: Path, name: str) -> None:
    for table in report.tables:
        output.out.print(table.title, style="bold")
        output.out.print(table.note)
        output.print_table(
            ["", *map(output.plain, table.columns)],
            ([row, *map(cells.get, table.columns)] for row, cells in table.rows.items()),
        )
        output.out.print()
    for note in report.notes:
        output.say(note)
    output.say("Wrote {} and {}.".format(*report.save(folder, name)))
