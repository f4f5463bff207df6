"""Settings, from `NEWSWINNOW_*` variables or one TOML file. The environment wins."""

import os
import re
import tomllib
from datetime import timedelta
from difflib import get_close_matches
from ipaddress import ip_network
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from platformdirs import user_data_path
from pydantic import (
    AfterValidator,
    BeforeValidator,
    ByteSize,
    Field,
    FilePath,
    IPvAnyNetwork,
    ValidationError,
    model_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from detector.shipped import model_folder
from harvester.errors import HarvesterError
from harvester.options import Options
from harvester.results import Problem
from harvester.urls import source_url
from newswinnow.errors import InvalidInput, require_extra
from newswinnow.moments import parse_duration

PREFIX = "NEWSWINNOW_"
FILE = "newswinnow.toml"
# Kubernetes sets such variables for each service, and ours are called newswinnow-web and the like.
_SERVICE_LINK = re.compile(r"_(SERVICE|PORT)(_|$)")


def _duration(value: Any) -> timedelta:
    duration = parse_duration(str(value))
    if not duration:
        raise ValueError("it takes a duration such as 90s, 15m, 2h or 30d")
    return duration


def _split(value: Any) -> Any:
    return value.replace(",", " ").split() if isinstance(value, str) else value


def _by_source(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    pairs = [pair.rpartition("=") for pair in _split(value)]
    if not all(source for source, _, _ in pairs):
        raise ValueError("it takes pairs such as example.com=VALUE, parted by commas")
    return {source: given for source, _, given in pairs}


def _source(text: str) -> str:
    try:
        source_url(text)
    except HarvesterError:
        raise ValueError("a source is named by its address or its host, which in TOML needs quotes") from None
    return text


def _proxy(url: str) -> str:
    if not re.fullmatch(
        r"(?:(?:https?|socks5h?)://)?(?:[^/?#@\s]*@)?(?:[\w.-]+|\[[\da-f:]+\])(?::\d+)?/?", url
    ):
        raise ValueError("it takes an address such as http://proxy:3128, its password percent-encoded")
    return url


def _retention(kept: timedelta) -> timedelta:
    if not timedelta(days=1) <= kept <= timedelta(days=36_500):
        raise ValueError("it takes from 1d to 36500d, and m stands for minutes, not months")
    return kept


def _broker(url: str) -> str:
    require_extra("cluster", "celery", "A broker")
    # Options would replace the TLS settings, and a second host would be checked under the first one's name.
    if not re.fullmatch(
        r"(?:redis|amqp)s?://(?:[^/?#;@]*@)?(?:[\w.-]+|\[[\da-f:]+\])(?::\d{1,5})?(?:/[^?#;@]*)?", url
    ):
        raise ValueError(
            "it takes one redis(s):// or amqp(s):// address without options, its password percent-encoded"
        )
    return url


def _public(url: str) -> str:
    if not re.fullmatch(r"(?i)https?://[^/?#\s]+[^?#\s]*", url):
        raise ValueError("it takes an address such as https://desk.example.org")
    return url.rstrip("/")


_LOWER_CASE = BeforeValidator(lambda value: str(value).strip().lower())
Duration = Annotated[timedelta, BeforeValidator(_duration)]
Folder = Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())]
Memory = Annotated[ByteSize, Field(ge=10**8)]
Proxy = Annotated[str, AfterValidator(_proxy)]
SourceName = Annotated[str, AfterValidator(_source)]
Network = Annotated[IPvAnyNetwork, BeforeValidator(lambda text: ip_network(str(text), strict=False))]


class Settings(BaseSettings):
    """Each setting is described in docs/settings.md."""

    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True, validate_default=False)

    home: Folder = Field(default_factory=lambda: user_data_path("newswinnow"))
    # URLs can hold passwords, so none of these is ever shown.
    database_url: str | None = Field(None, repr=False)
    broker_url: Annotated[str, AfterValidator(_broker)] | None = Field(None, repr=False)
    search_url: str | None = Field(None, repr=False)
    search_index: str = Field("newswinnow-articles", pattern=r"^[a-z0-9][a-z0-9_-]{0,99}$")
    search_api_key: str | None = Field(None, repr=False)
    search_ca_file: FilePath | None = None
    web_timeout: Duration = timedelta(seconds=20)
    retention: Annotated[Duration, AfterValidator(_retention)] | None = None
    keep_snapshots: Duration = timedelta(days=3)

    crawl_delay: float = Field(1.0, ge=0, le=30)
    request_timeout: float = Field(30.0, gt=0, le=30)
    allow_networks: Annotated[tuple[Network, ...], NoDecode, BeforeValidator(_split)] = ()
    contact: str | None = None
    proxy: Proxy | None = Field(None, repr=False)
    source_proxies: Annotated[dict[SourceName, Proxy], NoDecode, BeforeValidator(_by_source)] = Field(
        {}, repr=False
    )
    source_spiders: Annotated[dict[SourceName, str], NoDecode, BeforeValidator(_by_source)] = {}
    downloader_middlewares: Annotated[tuple[str, ...], NoDecode, BeforeValidator(_split)] = ()
    renderer: Annotated[Literal["splash", "chromium"], _LOWER_CASE] | None = None
    splash_url: str | None = Field(None, repr=False)
    chromium_path: str | None = None
    chromium_sandbox: bool = True
    min_interval: Duration = timedelta(minutes=2)
    max_interval: Duration = timedelta(minutes=30)
    reread_after: Annotated[tuple[Duration, ...], NoDecode, BeforeValidator(_split)] = (
        timedelta(hours=1),
        timedelta(hours=12),
    )
    concurrent_sources: int = Field(512, ge=1, le=1000)

    model: Annotated[Path, AfterValidator(lambda path: model_folder(path).expanduser().absolute())] | None = (
        None
    )
    encoders: Folder | None = None
    device: str = "auto"
    false_alarm_rate: float | None = Field(None, gt=0, lt=1)
    every_stage: bool = False
    matching: bool = True

    max_memory: Memory = ByteSize(2 * 10**9)
    max_detect_memory: Memory = ByteSize(8 * 10**9)

    public_url: Annotated[str, AfterValidator(_public)] | None = None
    secret_key: str | None = Field(None, min_length=32, repr=False)
    trusted_proxy: str | None = None
    log_format: Annotated[Literal["text", "json"], _LOWER_CASE] = "text"

    @model_validator(mode="after")
    def _agree(self) -> Self:
        if self.min_interval > self.max_interval:
            raise ValueError("min_interval is longer than max_interval")
        if self.renderer == "splash" and not self.splash_url:
            raise ValueError(f"the Splash renderer needs {PREFIX}SPLASH_URL")
        return self

    def harvester_options(self) -> Options:
        return Options(
            crawl_delay=self.crawl_delay,
            allow_networks=self.allow_networks,
            contact=self.contact,
            request_timeout=self.request_timeout,
            renderer=self.renderer or ("splash" if self.splash_url else None),
            splash_url=self.splash_url,
            chromium_path=self.chromium_path,
            chromium_sandbox=self.chromium_sandbox,
            proxy=self.proxy,
            source_proxies=self.source_proxies,
            source_spiders=self.source_spiders,
            downloader_middlewares=self.downloader_middlewares,
        )


def load_settings() -> Settings:
    """Read the environment, and the file that `NEWSWINNOW_CONFIG` names or the one in the data folder."""
    variables: dict[str, Any] = {
        _known(key, "The environment"): value
        for key, value in os.environ.items()
        # Wrappers and later releases share the prefix, so a name that resembles no setting's is let be.
        if key.upper().startswith(PREFIX) and value and _nearest(key) and not _SERVICE_LINK.search(key)
    }
    named = variables.pop("config", None)
    file = Path(named or Path(variables.get("home") or user_data_path("newswinnow"), FILE)).expanduser()
    try:
        written = tomllib.loads(file.read_text("utf-8-sig")) if named or file.exists() else {}
    except (OSError, ValueError) as error:
        reason = "it is not UTF-8 text" if isinstance(error, UnicodeError) else error
        raise InvalidInput(f"The settings file {file} cannot be read: {reason}.") from None
    values = {_known(key, str(file)): value for key, value in written.items()}
    try:
        return Settings(**{name: value for name, value in values.items() if value != ""} | variables)
    except ValidationError as error:
        fault = error.errors()[0]
        reason = fault["msg"].removeprefix("Value error, ")
        if not fault["loc"]:
            raise InvalidInput(f"The settings disagree: {reason}.") from None
        name = str(fault["loc"][0])
        raise InvalidInput(f"The setting {name} ({PREFIX}{name.upper()}) is not valid: {reason}.") from None


def explain(problem: Problem) -> str:
    """Return the harvester's message, with the setting that can lift the problem if there is one."""
    advice = f" The setting {PREFIX}{problem.option.upper()} can change that." if problem.option else ""
    return problem.message + advice


def override(assignment: str) -> None:
    """Apply `name=value` from the command line to the environment, where child processes find it too."""
    name, equals, value = assignment.partition("=")
    if not equals:
        raise InvalidInput("--set takes NAME=VALUE.")
    os.environ[PREFIX + _known(name, "--set").upper()] = value


def _known(spelling: str, place: str) -> str:
    """Return the setting that is spelled so, or raise, lest a misspelt one leave its default in force."""
    nearest = _nearest(spelling)
    if nearest == _name(spelling):
        return nearest
    raise InvalidInput(
        f"{place} has an unknown setting, {spelling}.{f' Is it {nearest}?' if nearest else ''}"
    )


def _nearest(spelling: str) -> str | None:
    return next(iter(get_close_matches(_name(spelling), [*Settings.model_fields, "config"], 1, 0.65)), None)


def _name(spelling: str) -> str:
    return spelling.strip().lower().replace("-", "_").removeprefix(PREFIX.lower())
