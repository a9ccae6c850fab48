"""`cardhall serve`: the hall, for friends with an SSH client or a browser."""

import asyncio
import os
import re
import signal
import sys
import warnings
from contextlib import suppress
from ipaddress import IPv6Address
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import click

from cardhall.cli.hangup import ENDING_SIGNALS
from cardhall.core.errors import CardhallError, quoted
from cardhall.core.jobs import usable_cores
from cardhall.core.language import Phrase
from cardhall.plain.command_line import user_words
from cardhall.server.limits import ConnectionLimits, Doors
from cardhall.server.tuning import tuned_for_many
from cardhall.settings.folders import Home

if TYPE_CHECKING:
    from cardhall.server.keys import GuestList

COUNT = click.IntRange(1, 100_000)


@click.command(context_settings={"show_default": True})
@click.option(
    "--host",
    default="127.0.0.1",
    metavar="H",
    help="The address to listen on. 0.0.0.0 serves the network.",
)
@click.option(
    "--port",
    default=2323,
    type=click.IntRange(0, 65535),
    metavar="P",
    help="For SSH. 0 takes any free port.",
)
@click.option(
    "--web", type=click.IntRange(0, 65535), metavar="PORT", help="Also listen for browsers."
)
@click.option(
    "--web-url", metavar="URL", help="Where friends open the page, behind a proxy with TLS."
)
@click.option("--address", metavar="NAME[:PORT]", help="Where friends reach this server.")
@click.option(
    "--authorized-keys",
    type=click.Path(path_type=Path, readable=False),
    metavar="FILE",
    help="Let in the keys in this file. It can be edited while the server runs.",
)
@click.option("--open", "to_all", is_flag=True, help="Let in any key.")
@click.option(
    "--workers",
    type=click.IntRange(1, 256),
    metavar="N",
    help="The most processes for players' screens.",
    show_default="one for each core",
)
@click.option(
    "--max-connections",
    type=COUNT,
    metavar="N",
    help="The most connections in all.",
    show_default=f"{ConnectionLimits.connections} for each worker",
)
@click.option(
    "--max-per-address",
    default=ConnectionLimits.per_address,
    type=COUNT,
    metavar="N",
    help="The most connections from one address.",
)
@click.option(
    "--idle-minutes",
    default=int(ConnectionLimits.idle / 60),
    type=COUNT,
    metavar="N",
    help="Disconnect someone who presses no key for so long.",
)
def serve(
    host: str,
    port: int,
    web: int | None,
    web_url: str | None,
    address: str | None,
    authorized_keys: Path | None,
    to_all: bool,
    workers: int | None,
    max_connections: int | None,
    max_per_address: int,
    idle_minutes: int,
) -> None:
    """Let people play over SSH or in a browser, alone or at shared tables.

    Unless told otherwise, lets in the keys in ~/.ssh/authorized_keys and ~/.ssh/*.pub.
    `cardhall host invite` lets a friend in.
    """
    if to_all and authorized_keys:
        raise CardhallError(Phrase("ssh.open_or_listed"))
    if web_url and web is None:
        raise CardhallError(Phrase("host.url_needs_web"))
    public = _name_and_port(address) if address else ("", None)
    doors = Doors(host, port, *public, web, web_url and _page_address(web_url))
    # What cryptography has to say of AsyncSSH's imports is nothing that a host can act on.
    warnings.filterwarnings("ignore", module=r"asyncssh\.")
    from cardhall.server.processes import start_logging

    start_logging()
    workers = workers or usable_cores()
    connections = max_connections or ConnectionLimits.connections * workers
    limits = ConnectionLimits(connections, max_per_address, idle=idle_minutes * 60)
    _allow_open_files(connections + 1024)
    # All that a server writes is its players' own.
    umask = os.umask(0o077)
    try:
        asyncio.run(_serve(doors, *_guests(authorized_keys, to_all), limits, workers))
    finally:
        os.umask(umask)


def _allow_open_files(count: int) -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < count:
            with suppress(OSError, ValueError):
                resource.setrlimit(
                    resource.RLIMIT_NOFILE, (count if hard < 0 else min(count, hard), hard)
                )


def _name_and_port(address: str) -> tuple[str, int | None]:
    """An IPv6 address needs brackets only before a port."""
    found = re.fullmatch(
        r"(?:ssh://)?(?:(\w[\w.-]*)|\[([\w:][\w.:%-]*)\])(?::([0-9]{1,5}))?/?", address.strip()
    )
    if found and 0 < int(found[3] or 1) < 2**16:
        return found[1] or found[2], int(found[3]) if found[3] else None
    with suppress(ValueError):
        return str(IPv6Address(address.strip())), None
    raise CardhallError(Phrase("host.bad_address", address=quoted(address)))


def _page_address(typed: str) -> str:
    """With its scheme and its last slash, however it was typed."""
    text = typed.strip() if "://" in typed else f"https://{typed.strip()}"
    with suppress(ValueError):
        url = urlsplit(text)
        plain_path = re.fullmatch(r"[\w/.~-]*", url.path, re.ASCII)
        extras = url.query or url.fragment or url.username
        sound = url.hostname and url.port != 0 and re.fullmatch(r"[\w.:-]+", url.hostname)
        if url.scheme in ("http", "https") and sound and plain_path and not extras:
            return f"{url.scheme}://{url.netloc.lower()}{url.path.rstrip('/')}/"
    raise CardhallError(Phrase("host.bad_url", url=quoted(typed)))


def _guests(file: Path | None, to_all: bool) -> tuple["GuestList", Phrase]:
    from cardhall.server.keys import GuestList

    if to_all:
        return GuestList(), Phrase("ssh.admits_all")
    if file:
        listed = GuestList.in_file(file)
        return listed, Phrase("ssh.admits_file", count=len(listed), path=file)
    own = GuestList.of_owner(Path.home() / ".ssh")
    return own, Phrase("ssh.admits_own" if len(own) else "ssh.admits_nobody", count=len(own))


async def _serve(
    doors: Doors, guests: "GuestList", who: Phrase, limits: ConnectionLimits, workers: int
) -> None:
    from cardhall.hall.hall import Sharing
    from cardhall.server.server import serving

    words, stop = user_words(), asyncio.Event()
    # Under nohup, a hang-up is not a request to stop.
    for number in (signal.SIGINT, *ENDING_SIGNALS):
        if number.name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN:
            with suppress(NotImplementedError):
                asyncio.get_running_loop().add_signal_handler(number, stop.set)
    sharing = Sharing(tables=Sharing().tables * workers)
    async with serving(
        Home.default(), doors, guests, limits, sharing, most_workers=workers
    ) as server:
        with tuned_for_many(server.hall.guests):
            click.echo(words("ssh.listening", host=doors.host, port=server.port))
            click.echo(words("ssh.host_key", fingerprint=server.fingerprint))
            click.echo(words(who))
            if doors.only_here:
                click.echo(words("ssh.only_here"))
            if server.takes_orders:
                click.echo(words("host.how_to_invite"))
            if server.address.web:
                click.echo(words("host.web_listening", url=server.address.web))
            click.echo(words("ssh.connect", command=server.address.command()))
            await stop.wait()
    click.echo(words("ssh.stopped"))
