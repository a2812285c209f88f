"""The address in an invitation, which must work on another person's device."""

import socket
from contextlib import suppress
from ipaddress import ip_address

from starlette.datastructures import URL

from turnloom_sim.host.settings import Settings

_ELSEWHERE = {socket.AF_INET: "192.0.2.1", socket.AF_INET6: "2001:db8::1"}  # both are reserved for documentation


def page_url(site: str, settings: Settings, game: str, token: str) -> str:
    """Return a seat's link, given the `site` at which its maker reached the server.

    A browser sends the part after the # to no server and no other site, so it reaches no log.
    """
    url = URL(settings.public_url or site)
    if not settings.public_url and settings.network_address and _means_this_machine(url.hostname or ""):
        url = url.replace(hostname=settings.network_address)
    return f"{str(url).removesuffix('/')}/play/{game}#{token}"


def network_address(listener: socket.socket) -> str:
    """Return the address by which others on the network reach a listener on every address. Otherwise return ""."""
    if not ip_address(listener.getsockname()[0]).is_unspecified:
        return ""
    with socket.socket(listener.family, socket.SOCK_DGRAM) as probe, suppress(OSError):  # there may be no network
        probe.connect((_ELSEWHERE[listener.family], 9))  # it only looks up the route, and sends nothing
        found: str = probe.getsockname()[0]
        return f"[{found}]" if ":" in found else found
    return ""


def _means_this_machine(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    return host == "localhost"
