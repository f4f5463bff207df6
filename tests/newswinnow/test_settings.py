import json
import logging
import re
from datetime import timedelta
from pathlib import Path

import pytest

from newswinnow.errors import InvalidInput
from newswinnow.logs import configure_logs
from newswinnow.settings import Settings, load_settings


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.setenv("NEWSWINNOW_HOME", str(tmp_path))
    return tmp_path / "newswinnow.toml"


def test_the_environment_wins_over_the_file(file, monkeypatch):
    file.write_text('\ufeffcrawl_delay = 3\r\nMax-Interval = "1h"\r\nallow_networks = ["127.0.0.1"]\r\n')
    assert [str(network) for network in load_settings().allow_networks] == ["127.0.0.1/32"]
    monkeypatch.setenv("NEWSWINNOW_CRAWL_DELAY", "0.5")
    monkeypatch.setenv("NEWSWINNOW_ALLOW_NETWORKS", "127.0.0.1/8, ::1/128")
    monkeypatch.setenv("NEWSWINNOW_PUBLIC_URL", "https://desk.example/")
    settings = load_settings()
    assert settings.public_url == "https://desk.example"
    assert (settings.crawl_delay, settings.max_interval) == (0.5, timedelta(hours=1))
    assert [str(network) for network in settings.allow_networks] == ["127.0.0.0/8", "::1/128"]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("crawl_dealy = 1", "unknown setting, crawl_dealy. Is it crawl_delay"),
        ('public_url = "desk.example"', "such as https://"),
        ('proxy = "http://desk:pass/word@proxy:3128"', "percent-encoded"),
        ('source_spiders = "desk.ApiSpider"', "pairs such as"),
        ('[source_proxies]\nexample.com = "http://proxy:3128"', "needs quotes"),
        ("crawl_delay = -1", "NEWSWINNOW_CRAWL_DELAY"),
        ('retention = "6m"', "not months"),
        ('broker_url = "redis://:pass/word@127.0.0.1"', "percent-encoded"),
        ("retention = 30", "a duration such as"),
        ('allow_networks = "everything"', "NEWSWINNOW_ALLOW_NETWORKS"),
        ('renderer = "splash"', "NEWSWINNOW_SPLASH_URL"),
        ("crawl_delay: 1", "line 1"),
    ],
)
def test_a_bad_setting_is_named(file, content, said):
    file.write_text(content)
    with pytest.raises(InvalidInput, match=said):
        load_settings()


def test_a_misspelt_variable_is_refused_and_one_of_another_program_is_not(file, monkeypatch):
    for name in ("SPLASH_PORT", "SEARCH_SERVICE_HOST", "IMAGE", "VERSION"):
        monkeypatch.setenv(f"NEWSWINNOW_{name}", "tcp://127.0.0.1:80")
    assert load_settings().home == file.parent
    monkeypatch.setenv("NEWSWINNOW_DATABSE_URL", "postgresql://secret")
    with pytest.raises(InvalidInput, match=r"NEWSWINNOW_DATABSE_URL\. Is it database_url\?$"):
        load_settings()


def test_a_setting_for_some_sources_is_a_table_or_a_list_of_pairs(file, monkeypatch):
    file.write_text('[source_spiders]\n"example.com" = "desk.ApiSpider"')
    monkeypatch.setenv(
        "NEWSWINNOW_SOURCE_PROXIES", "example.com/rss?id=1=http://a:b@one:1, example.org=two:2"
    )
    options = load_settings().harvester_options()
    assert options.source_spiders == {"example.com": "desk.ApiSpider"}
    assert options.source_proxies == {"example.com/rss?id=1": "http://a:b@one:1", "example.org": "two:2"}
    assert "a:b" not in repr(load_settings())


def test_the_manual_lists_every_setting():
    manual = (Path(__file__).parents[2] / "docs/settings.md").read_text()
    assert set(re.findall(r"^\| `(\w+)` \|", manual, re.MULTILINE)) == set(Settings.model_fields)


@pytest.mark.parametrize("log_format", ["text", "json"])
def test_logs_hold_no_password(log_format, capsys, monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    settings = Settings(log_format=log_format, broker_url="redis://:hunter2@127.0.0.1/0")
    configure_logs(settings)
    logging.captureWarnings(False)
    logging.getLogger("library").error(
        "%r", settings, exc_info=OSError(f"cannot reach {settings.broker_url}")
    )
    logged = capsys.readouterr().err
    assert "hunter" not in logged
    assert "redis://***@127.0.0.1" in (json.loads(logged)["message"] if log_format == "json" else logged)
