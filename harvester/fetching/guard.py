"""The address guard: which machines the harvester may connect to."""

from collections.abc import Iterable
from ipaddress import IPv4Network, IPv6Network, ip_address

Networks = Iterable[IPv4Network | IPv6Network]

# Outside 2000::/3 lie the IPv4-mapped, IPv4-compatible, NAT64 and site-local forms.
_GLOBAL_UNICAST = IPv6Network("2000::/3")
# Not global, though some releases of Python say so. 6to4 wraps an IPv4 address.
_SPECIAL = (IPv4Network("192.0.0.0/24"), IPv6Network("2002::/16"), IPv6Network("3fff::/20"))


def is_allowed(address: str, allow_networks: Networks = ()) -> bool:
    """Return whether an IP address is a global one, or lies in a network that the operator allows."""
    try:
        ip = ip_address(address)
    except ValueError:
        return False
    if any(ip in network for network in allow_networks):
        return True
    special = any(ip in network for network in _SPECIAL) or (ip.version == 6 and ip not in _GLOBAL_UNICAST)
    return ip.is_global and not ip.is_multicast and not special
