"""An installation of the demo's own, which watches the invented outlets."""

import os
import secrets
from collections.abc import Sequence
from pathlib import Path

from newswinnow.accounts import setup, users
from newswinnow.accounts.users import Role
from newswinnow.demo.sites import LOOPBACK, Site
from newswinnow.installation import Installation
from newswinnow.settings import PREFIX, load_settings, override
from newswinnow.sources import manage
from newswinnow.sources.spec import validate

_BORROWED = {"device", "encoders"}  # of the user's settings, those that describe this machine
# A desk's hours pass in seconds.
_SETTINGS = {
    "allow_networks": f"{LOOPBACK}/32",
    "crawl_delay": "0.1",
    "min_interval": "5s",
    "max_interval": "10s",
    "reread_after": "15s,15s,1m",
}


def move_into(home: Path) -> None:
    """Point this process and its children at the demo's folder, and away from the user's own installation."""
    borrowed = load_settings().model_dump(include=_BORROWED, exclude_none=True)
    for name in [name for name in os.environ if name.upper().startswith(PREFIX)]:
        del os.environ[name]
    for name, value in (borrowed | _SETTINGS | {"home": home}).items():
        override(f"{name}={value}")


def watch(sites: Sequence[Site]) -> str:
    """Add the sites as sources, and return the path that signs a visitor in."""
    specs = [
        validate(url=site.address, name=site.outlet.name, list_name=site.outlet.list, role=site.outlet.role)
        for site in sites
    ]
    with Installation() as installation:
        manage.add(installation.database, specs)
        visitor = users.add(installation.database, "visitor", secrets.token_urlsafe(), Role.ADMINISTRATOR)
        return f"/visit/{visitor.name}/{setup.admit_visitor(installation.database, visitor)}"
