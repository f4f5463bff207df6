"""What the deployment files promise, and that they agree with the program. deploy/check.sh validates them."""

import json
import re
from pathlib import Path

import pytest
import yaml
from prometheus_client.parser import text_string_to_metric_families
from typer.main import get_command

from newswinnow.cli import app
from newswinnow.pipeline.events import JobKind
from newswinnow.reports.metrics import exposition
from newswinnow.settings import PREFIX, Settings
from newswinnow.sources.state import STATES

ROOT = Path(__file__).parents[2]
DOCKERFILE = (ROOT / "docker/Dockerfile").read_text()
CHART = ROOT / "deploy/helm/newswinnow"
COMPOSE = yaml.safe_load((ROOT / "deploy/compose.yaml").read_text())
VALUES = yaml.safe_load((CHART / "values.yaml").read_text())
SERVICES = COMPOSE["services"]
PROCESSES = {name: each for name, each in SERVICES.items() if each["image"].startswith("newswinnow")}
COMMANDS = [
    *(process["command"] for process in PROCESSES.values()),
    *(VALUES[role]["args"] for role in ("web", "scheduler", "harvest", "detect")),
    *map(json.loads, re.findall(r"^CMD (.*)", DOCKERFILE, re.MULTILINE)),
]


def test_only_the_web_port_is_published_and_on_loopback():
    published = {name: service["ports"] for name, service in SERVICES.items() if "ports" in service}
    assert published == {"web": ["${WEB_ADDRESS:-127.0.0.1}:${WEB_PORT:-8000}:8000"]}
    assert not any("network_mode" in service for service in SERVICES.values())


def test_no_secret_has_a_default():
    redis = SERVICES["redis"]["command"]
    secrets = [redis[redis.index("--requirepass") + 1]]
    for service in SERVICES.values():
        for name, value in service.get("environment", {}).items():
            secrets += [value] if re.search("PASSWORD|KEY|AUTH", name) else re.findall(r"//\w*:(.*)@", value)
    assert all(re.fullmatch(r"\$\{\w+:\?[^}]*\}", secret) for secret in secrets)
    assert len(set(secrets)) == 3
    assert VALUES["existingSecret"] == ""


def test_splash_shares_a_network_with_the_harvest_worker_alone():
    splash = SERVICES["splash"]
    neighbours = {name for name, each in SERVICES.items() if set(each["networks"]) & set(splash["networks"])}
    assert neighbours == {"splash", "harvest"}
    assert not splash.keys() & {"environment", "env_file", "volumes"}


def test_the_firewall_knows_the_networks_of_splash_and_agrees_with_the_chart():
    rules = (ROOT / "deploy/splash.nft").read_text()
    networks = [COMPOSE["networks"][name] for name in SERVICES["splash"]["networks"]]
    bridges = {network["driver_opts"]["com.docker.network.bridge.name"] for network in networks}
    assert set(re.findall(r'"(.*?)"', rules)) == bridges

    ranges = re.compile(r"[\d.]{7,}/[1-9]\d*").findall
    assert set(ranges(rules)) == set(ranges((CHART / "templates/splash.yaml").read_text())) > {"10.0.0.0/8"}


@pytest.mark.parametrize("name", SERVICES)
def test_no_service_runs_as_root_or_with_capabilities(name):
    service = SERVICES[name]
    assert service["user"].partition(":")[0] not in ("", "0", "root")
    assert service["cap_drop"] == ["ALL"]
    assert not service.keys() & {"cap_add", "privileged"}


def test_each_image_ends_as_the_user_that_compose_names():
    stages = dict(re.findall(r"^FROM base AS (\w+)(.*?)(?=^FROM|\Z)", DOCKERFILE, re.MULTILINE | re.DOTALL))
    built = {each["build"]["target"]: each["user"] for each in PROCESSES.values() if "build" in each}
    assert {name: re.findall(r"\nUSER (.*)", stage)[-1] for name, stage in stages.items()} == built
    assert built.keys() == {"app", "gpu"}


def test_every_variable_is_a_setting():
    files = [ROOT / "deploy/compose.yaml", ROOT / "docs/deployment.md", CHART / "values.yaml"]
    text = DOCKERFILE + "".join(file.read_text() for file in files)
    example = yaml.safe_load((CHART.parent / "example.yaml").read_text())
    helpers = (CHART / "templates/_helpers.tpl").read_text()
    names = {
        *re.findall(rf"{PREFIX}(\w+)", text),
        *re.findall(r'"([A-Z_]+)" (?:true|false)', helpers),
        *re.findall(r'\$derived "(\w+)"', helpers),
        *VALUES["settings"],
        *example["settings"],
    }
    assert {"database_url", "splash_url"} < {name.lower() for name in names} <= Settings.model_fields.keys()


def test_every_command_parses():
    commands = get_command(app).commands
    for name, *arguments in COMMANDS:
        commands[name].make_context(name, arguments)
    assert {command[0] for command in COMMANDS} == {"serve", "web", "scheduler", "worker"}


def test_the_alerts_use_metrics_and_label_values_that_exist(one_machine):
    given = {family.name for family in text_string_to_metric_families(exposition(one_machine).decode())}
    rules = (ROOT / "deploy/prometheus/alerts.yml").read_text()
    assert set() < set(re.findall(r"newswinnow_\w+", rules)) <= given
    for label, known in (("kind", {*JobKind}), ("state", {*STATES})):
        used = "|".join(re.findall(rf'{label}[=!][=~]?"(.*?)"', rules))
        assert set(used.split("|")) <= known
