"""The address at which other people reach this site."""

import socket

import psutil
from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port

LOOPBACK = ("localhost", "127.0.0.1", "[::1]", "::1")


def network_address() -> str | None:
    """This machine's likeliest address on its network."""
    links = psutil.net_if_stats()
    found = [
        address.address
        for name, addresses in psutil.net_if_addrs().items()
        for address in addresses
        if address.family == socket.AF_INET and name in links and links[name].isup
        if not address.address.startswith(("127.", "169.254."))
    ]
    # Container bridges take 172.x, and are of no use to a phone.
    return min(found, key=lambda address: address.startswith("172."), default=None)


def share_url(request: HttpRequest, path: str) -> str:
    """A link for someone else: `localhost` would lead them to their own machine."""
    if settings.PUBLIC_URL:
        return f"{settings.PUBLIC_URL}{path}"
    host, port = split_domain_port(request.get_host())
    if "*" in settings.ALLOWED_HOSTS and host in (*LOOPBACK, "0.0.0.0") and (address := network_address()):
        return f"http://{address}:{port or 80}{path}"
    return request.build_absolute_uri(path)
