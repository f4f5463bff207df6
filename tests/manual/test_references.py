"""Whatever the manual names exists: pages, headings, commands, options, settings, extras and files."""

import re
import tomllib
from urllib.parse import unquote, urlsplit

import pytest
from typer.main import get_command

from newswinnow.cli import app
from newswinnow.settings import PREFIX, Settings
from tests.manual.pages import PAGES, ROOT, Page, commands, lines

NEWSWINNOW = get_command(app)
EXTRAS = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
TARGETS = re.findall(r"^([\w-]+):", (ROOT / "Makefile").read_text(), re.MULTILINE)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def shown_commands(page):
    """In blocks, and in running text, where `newswinnow` is often left off."""
    in_blocks = [line for _, script in page.blocks("sh") for line in lines(script)]
    programs = {"newswinnow", "docker", "make", "python", *NEWSWINNOW.commands}
    in_text = [span for span in page.spans() if " " in span and span.split()[0] in programs]
    for words in (words for line in in_blocks + in_text for words in commands(line)):
        if words[0] in NEWSWINNOW.commands:
            yield ["newswinnow", *words]
        else:
            yield words[4:] if words[:4] == ["docker", "compose", "exec", "web"] else words


def check_command_line(command, words):
    """Parse without converting, since a value may be a placeholder, or in running text be left out."""
    is_group = hasattr(command, "commands")
    parser = command.make_parser(command.context_class(command))
    _, rest, _ = parser.parse_args(words if is_group else [*words, "VALUE"])
    if rest and is_group:
        check_command_line(command.commands[rest[0]], rest[1:])


@each_page
def test_links_lead_somewhere(page):
    for link in map(urlsplit, page.links()):
        if not link.scheme:
            target = page.path.parent / unquote(link.path) if link.path else page.path
            assert target.exists()
            assert not link.fragment or unquote(link.fragment) in Page(target).anchors()


def test_the_readme_lists_every_page():
    pages = {f"docs/{path.name}" for path in ROOT.glob("docs/*.md")}
    assert pages <= set(Page(ROOT / "README.md").links())


@each_page
def test_commands_and_their_options_exist(page):
    for words in shown_commands(page):
        match words:
            case ["newswinnow", *arguments]:
                check_command_line(NEWSWINNOW, arguments)
            case ["make", target, *_]:
                assert target in TARGETS
            case ["python", "-m", module, *arguments]:
                path = ROOT / module.replace(".", "/")
                source = (path / "__main__.py" if path.is_dir() else path.with_suffix(".py")).read_text()
                options = [word for word in arguments if word.startswith("--")]
                assert [
                    each for each in options if each[2:].replace("-", "_") not in source.replace("-", "_")
                ] == []


@each_page
def test_settings_extras_and_files_exist(page):
    settings = re.findall(rf"{PREFIX}([A-Z_]+)", page.text) + re.findall(r"--set ([a-z_]+)=", page.text)
    assert {name.lower() for name in settings} <= {*Settings.model_fields, "config"}
    extras = re.findall(r"install '(?:\.|newswinnow)\[(.*?)\]", page.text)
    assert {name for each in extras for name in each.split(",")} <= EXTRAS.keys()
    folders = "|".join(re.escape(path.name) for path in ROOT.iterdir() if path.is_dir())
    files = re.findall(rf"[`\s]((?:{folders})/[\w./-]+\.(?:py|sh|ya?ml|nft))\b", page.text)
    assert [file for file in files if not (ROOT / file).exists()] == []
