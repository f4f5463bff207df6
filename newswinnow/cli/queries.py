"""A query as the arguments of a command."""

import typer

# A query's words may start with `-`.
TAKES_A_QUERY = {"ignore_unknown_options": True, "help_option_names": ["--help"]}


def query_text(words: list[str] | None) -> str:
    """Join the words, and refuse a misspelt option, which would else be searched for."""
    if unknown := next((word for word in words or [] if word.startswith("--")), None):
        raise typer.BadParameter(f"there is no option {unknown}.")
    return " ".join(words or []).strip()
