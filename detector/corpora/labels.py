"""From a corpus's own words to classes."""

from collections.abc import Iterable, Mapping

from detector.errors import DetectorError

CREDIBLE = "credible"
MISLEADING = "misleading"
SKIP = "skip"
ANY_OTHER = "*"
_AMBIGUOUS = {"0", "1", "-1", "true", "false", "yes", "no"}


def parse_label_rules(options: Iterable[str]) -> dict[str, str]:
    """Read `OLD=NEW` and `CORPUS:OLD=NEW` rules, alone or separated by commas."""
    rules = {}
    for rule in (rule for option in options for rule in option.split(",")):
        old, _, new = rule.rpartition("=")
        if not old.strip() or not new.strip():
            raise DetectorError(f'"{rule}" is not a label rule. Write OLD=NEW, such as fake=misleading.')
        rules[old] = new
    return rules


def rules_for(corpus: str, rules: Mapping[str, str], native: Mapping[str, str]) -> dict[str, str]:
    """Return what each label means: by the known layout, the general rules, and last the corpus's own.

    A general rule for a label such as 1 was written for another corpus, and would invert this one.
    """
    given = {normalise(old): normalise(new) for old, new in rules.items()}
    general = {old: new for old, new in given.items() if not (old in native and old in _AMBIGUOUS)}
    prefix = f"{corpus.lower()}:"
    own = {normalise(old.removeprefix(prefix)): new for old, new in given.items() if old.startswith(prefix)}
    return {**native, **general, **own}


def normalise(label: str) -> str:
    # Spreadsheets and data frames write the label 1 as 1.0.
    return label.strip().lower().removesuffix(".0")


def classify(label: str, rules: Mapping[str, str]) -> str:
    """Return the class of a label, or `SKIP`."""
    return rules.get(label, label if label in (CREDIBLE, MISLEADING) else rules.get(ANY_OTHER, label))


def check_class(name: str, *, types: bool) -> str:
    """Return `name` if a model can learn it. With `types`, any word that is not ambiguous names a class."""
    if name in _AMBIGUOUS:
        raise DetectorError(
            f'the label "{name}" is ambiguous: corpora disagree on which of 0 and 1, or true and false, '
            f"is misleading. Say which with --label {name}={MISLEADING} or --label {name}={CREDIBLE}."
        )
    if not types and name not in (CREDIBLE, MISLEADING, SKIP):
        raise DetectorError(
            f'unknown label "{name[:60]}". Map it with --label "{name[:60]}={MISLEADING}", '
            f"or to {CREDIBLE}, or to {SKIP} to leave its rows out."
        )
    return name
