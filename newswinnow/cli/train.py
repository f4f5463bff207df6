"""`newswinnow train`."""

from pathlib import Path
from typing import Annotated

import typer

from detector import defaults
from newswinnow.cli import corpus_options as shared
from newswinnow.cli.output import say

app = typer.Typer(help="Train a model on labelled corpora.", no_args_is_help=True)

Out = Annotated[Path, typer.Option(metavar="DIR", help="The model folder to write.")]
Units = Annotated[int, typer.Option(min=4, max=1024, metavar="N", help="LSTM units in each direction.")]
Bidirectional = Annotated[bool, typer.Option("--bilstm/--lstm", help="The kind of cell.")]
Layers = Annotated[int, typer.Option(min=1, max=3, metavar="N", help="LSTM layers in this branch.")]


@app.command()
def committee(
    corpora: shared.Corpora,
    out: Out,
    labels: shared.Labels = None,
    per_class: shared.PerClass = None,
    encoder: shared.Encoder = defaults.DISTILBERT,
    max_tokens: shared.MaxTokens = defaults.MAX_TOKENS,
    seed: shared.Seed = 0,
) -> None:
    """Train a committee. Each corpus is a domain, with a head of its own."""
    read = shared.read(corpora, labels, per_class, seed)

    from detector.encoders import EncoderSpec
    from detector.training import train_committee

    with shared.machine() as machine:
        train_committee(read, out, encoder=EncoderSpec(encoder, max_tokens=max_tokens), seed=seed, **machine)
    _written(out)


@app.command()
def domain(
    corpus: Annotated[Path, typer.Argument(help="The new domain's labelled texts.")],
    out: Out,
    base: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The model to start from; by default, the shipped one.")
    ] = None,
    labels: shared.Labels = None,
    per_class: shared.PerClass = None,
    seed: shared.Seed = 0,
) -> None:
    """Add a domain to a model's committee. Its other heads stay as they are."""
    [read] = shared.read([corpus], labels, per_class, seed)

    from detector.training import add_domain

    with shared.machine() as machine:
        add_domain(read, out, base=base, seed=seed, **machine)
    _written(out)


@app.command()
def misrobaerta(
    corpora: shared.Corpora,
    out: Out,
    labels: shared.Labels = None,
    per_class: shared.PerClass = None,
    roberta: shared.Encoder = defaults.ROBERTA,
    bart: shared.Bart = defaults.BART,
    max_tokens: shared.MaxTokens = defaults.MAX_TOKENS,
    units: Units = 128,
    bidirectional: Bidirectional = True,
    bart_layers: Layers = 2,
    roberta_layers: Layers = 1,
    ensemble_layers: Layers = 1,
    seed: shared.Seed = 0,
) -> None:
    """Train MisRoBÆRTa. The corpora are pooled, and each label is a class, one of them `credible`."""
    read = shared.read(corpora, labels, per_class, seed, types=True)

    from detector.encoders import EncoderSpec
    from detector.members.misrobaerta import Architecture
    from detector.training import train_misrobaerta

    with shared.machine() as machine:
        train_misrobaerta(
            read,
            out,
            roberta=EncoderSpec(roberta, max_tokens=max_tokens),
            bart=EncoderSpec(bart, max_tokens=max_tokens),
            architecture=Architecture(units, bidirectional, bart_layers, roberta_layers, ensemble_layers),
            seed=seed,
            **machine,
        )
    _written(out)


def _written(out: Path) -> None:
    say(f"Wrote the model to {out}. Try it: newswinnow score FILE --model {out}")
