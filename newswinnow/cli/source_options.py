"""A source's fields as the options of a command."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any, Literal

import typer

from newswinnow.cli.output import say
from newswinnow.errors import InvalidInput
from newswinnow.sources.spec import FIELDS, SourceSpec, SpecField, read_settings, validate

Command = Callable[..., None]


def source_options(*names: str) -> Callable[[Command], Command]:
    """Return a decorator that gives a command an option for each field, and passes it those that are set."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(**arguments: Any) -> None:
            command(**{name: value for name, value in arguments.items() if value is not None})

        declared = inspect.signature(command).parameters.values()
        own = [each for each in declared if each.kind != each.VAR_KEYWORD]
        options = [_option(field) for field in FIELDS.values() if field.name in names]
        run.__signature__ = inspect.Signature([*own, *options])  # type: ignore[attr-defined]
        return run

    return decorate


def valid_specs(urls: list[str], **settings: Any) -> list[SourceSpec]:
    """Return a source for each good address, and say what is wrong with each bad one."""
    read_settings(settings)  # a bad option is said once, not for each address
    specs = []
    for url in urls:
        try:
            specs.append(validate(url=url, **settings))
        except InvalidInput as error:
            say(error)
    return specs


def _option(field: SpecField) -> inspect.Parameter:
    setting = field.setting
    flag = "--pause/--resume" if field.name == "paused" else f"--{field.public_name.replace('_', '-')}"
    plain = field.type if field.type in (int, bool, list[str]) else str
    value_type: Any = Literal[*setting.choices] if setting.choices else plain
    default = f" [default: {field.default}]" if setting.choices or plain is int else ""
    option = typer.Option(flag, help=f"{setting.label}. {setting.hint}{default}")
    annotation = Annotated[value_type | None, option]
    return inspect.Parameter(field.name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
