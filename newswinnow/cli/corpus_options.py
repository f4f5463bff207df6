"""What `train`, `evaluate` and `describe` share: the options that choose corpora and encoders."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.progress import TaskID

from detector.corpora import Corpus, read_corpora
from detector.corpora.labels import parse_label_rules
from detector.corpora.sampling import sample_together
from newswinnow.cli.output import progress, say

Corpora = Annotated[
    list[Path],
    typer.Argument(
        metavar="CORPUS...",
        help="A table with a text and a label column, a public corpus's own file, or a folder of either.",
    ),
]
Labels = Annotated[
    list[str] | None,
    typer.Option(
        "--label",
        metavar="OLD=NEW",
        help="What a label means, such as fake=misleading, real=credible, mixed=skip, '*=skip' for all "
        "others, or CORPUS:1=misleading for one corpus. Can be repeated.",
    ),
]
PerClass = Annotated[int | None, typer.Option(min=1, metavar="N", help="Sample at most N texts of a class.")]
Seed = Annotated[int, typer.Option(min=0, max=2**31, metavar="N", help="Seeds samples, splits and training.")]
MaxTokens = Annotated[
    int, typer.Option(min=8, metavar="N", help="Read N tokens of a text, or as many as the encoder can.")
]
Encoder = Annotated[str, typer.Option(metavar="NAME", help="A Hugging Face encoder's name or folder.")]
Bart = Annotated[
    str, typer.Option(metavar="NAME", help="The BART checkpoint; the paper's is facebook/bart-large.")
]


def read(
    paths: list[Path], labels: list[str] | None, per_class: int | None, seed: int, **options: bool
) -> list[Corpus]:
    """Read corpora, and tell the user what was made of them. Types are sampled from all corpora together."""
    corpora = read_corpora(paths, parse_label_rules(labels or []), per_class=per_class, seed=seed, **options)
    if per_class and options.get("types"):
        corpora = sample_together(corpora, per_class, seed)
    for corpus in corpora:
        say(f"{corpus.name}: " + ", ".join(f"{label} ({count:,})" for label, count in corpus.counts.items()))
        for note in corpus.notes:
            say(f"  {note}")
    return corpora


@contextmanager
def machine() -> Iterator[dict[str, Any]]:
    """Give the detector's `device`, `encoders` and `progress` arguments, with a bar for each task."""
    from newswinnow.settings import load_settings

    settings = load_settings()
    tasks: dict[str, TaskID] = {}
    with progress() as bars:

        def show(task: str, done: int, total: int) -> None:
            if task not in tasks:
                tasks[task] = bars.add_task(task)
            bars.update(tasks[task], completed=done, total=total)

        yield {"device": settings.device, "encoders": settings.encoders, "progress": show}
