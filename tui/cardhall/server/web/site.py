"""Who a request is from, and whether it was meant for this server."""

import socket
from ipaddress import IPv6Address, ip_address
from typing import NamedTuple

import ifaddr
from aiohttp import web
from yarl import URL

from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase
from cardhall.server.limits import EVERYWHERE, Doors


class Caller(NamedTuple):
    address: str
    page: URL
    """Where their browser has the page."""


class Site:
    """`public` is the address that a proxy gives it, and `name` another that friends may use."""

    def __init__(self, public: str | None, name: str) -> None:
        self.public = URL(public) if public else None
        machine = socket.gethostname().lower()
        self._names = {"localhost", name.lower(), machine, f"{machine.partition('.')[0]}.local"}

    def caller(self, request: web.BaseRequest) -> Caller:
        """Raises unless the request has one of our names, and cannot be overheard on its way."""
        address, encrypted = _plain_address(request.remote or "0.0.0.0"), False
        forwarded = request.headers.getall("X-Forwarded-For", ())
        if self.public and forwarded and ip_address(address).is_loopback:
            # The proxy adds the last one. Any before it are the caller's own word.
            address = _plain_address(forwarded[-1].rpartition(",")[2].strip())
            encrypted = request.headers.get("X-Forwarded-Proto") == "https"
        if ip_address(address).is_global and not encrypted:
            raise CardhallError(Phrase("web.needs_tls"))
        return Caller(address, self._page(request.headers.get("Host", "")))

    def caller_from_our_page(self, request: web.BaseRequest) -> Caller:
        caller = self.caller(request)
        if request.headers.get("Origin") != str(caller.page.origin()):
            raise CardhallError(Phrase("web.other_origin"))
        return caller

    def _page(self, host: str) -> URL:
        """Only a name can be made to lead here by someone else's DNS, so any number is ours."""
        try:
            if (
                self.public
                and URL(f"{self.public.scheme}://{host}").origin() == self.public.origin()
            ):
                return self.public
            page = URL(f"http://{host}/")
            if page.host not in self._names:
                ip_address(page.host or "")
        except ValueError:
            raise CardhallError(Phrase("web.other_host")) from None
        return page


def _plain_address(text: str) -> str:
    try:
        address = ip_address(text)
    except ValueError:
        raise CardhallError(Phrase("web.bad_proxy")) from None
    return str((isinstance(address, IPv6Address) and address.ipv4_mapped) or address)


def page_address(doors: Doors, port: int) -> str:
    """A phone cannot look this machine's name up, so it gets an address on the home network."""
    host = doors.public_name or doors.host
    if host in EVERYWHERE:
        own = (each.ip for adapter in ifaddr.get_adapters() for each in adapter.ips)
        usable = [
            ip for ip in own if isinstance(ip, str) and not ip.startswith(("127.", "169.254."))
        ]
        # Containers and VPNs tend to use the other private ranges.
        host = min(
            usable,
            key=lambda ip: (not ip.startswith("192.168."), not ip.startswith("10.")),
            default="localhost",
        )
    return str(URL.build(scheme="http", host=host, port=port, path="/"))
