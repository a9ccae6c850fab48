"""Listens, counts connections, and closes the hall in good order."""

import asyncio
import logging
import os
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import (
    AsyncExitStack,
    ExitStack,
    asynccontextmanager,
    closing,
    contextmanager,
    suppress,
)
from pathlib import Path
from typing import NamedTuple

from asyncssh import SSHKey, SSHServerConnectionOptions
from filelock import FileLock, Timeout

from cardhall.core.errors import CardhallError, quoted
from cardhall.core.jobs import Jobs
from cardhall.core.language import Phrase
from cardhall.hall.hall import Hall, Sharing
from cardhall.protocol.accounts import ServerAddress
from cardhall.server.context import ServerContext
from cardhall.server.control import taking_orders
from cardhall.server.guesses import network_of
from cardhall.server.host_commands import HostCommands
from cardhall.server.host_watcher import HostWatcher
from cardhall.server.keys import GuestList, host_key
from cardhall.server.limits import ConnectionLimits
from cardhall.server.metering import metered_task
from cardhall.server.owner import admitting_owner
from cardhall.server.play import CLOSING_TIME
from cardhall.server.processes import ProcessJobs
from cardhall.server.ssh.connection import CIPHERS, KEY_EXCHANGES, Connection
from cardhall.server.ssh.login import Login, Refusal
from cardhall.server.ssh.wire import LINGER, READ_SIZE, VERSION, Wire
from cardhall.server.visitors import Visitors
from cardhall.server.workers import Launch, Workers, launch_process
from cardhall.settings.folders import Home
from cardhall.settings.watching import follow
from cardhall.store.database import Database
from cardhall.store.folder_lock import shared_use

log = logging.getLogger(__package__)

MOST_BEING_REFUSED = 50
KEY_CHECK = 2.0
EVERYWHERE = ("", "0.0.0.0", "::")
ONLY_HERE = ("127.0.0.1", "::1", "localhost")


class Listening(NamedTuple):
    port: int
    fingerprint: str
    hall: Hall
    address: ServerAddress
    takes_orders: bool
    """Whether `cardhall host` can reach it."""


@asynccontextmanager
async def serving(
    home: Home,
    host: str,
    port: int,
    guest_list: GuestList,
    limits: ConnectionLimits = ConnectionLimits(),  # noqa: B008 (frozen)
    sharing: Sharing = Sharing(),  # noqa: B008 (frozen)
    public_name: str = "",
    public_port: int | None = None,
    *,
    most_workers: int = 1,
    launch: Launch = launch_process,
    jobs: Jobs | None = None,
) -> AsyncIterator[Listening]:
    """Serve for as long as the block lasts. Port 0 is any free one."""
    loop = asyncio.get_running_loop()
    loop.set_task_factory(metered_task)
    async with AsyncExitStack() as stack:
        stack.enter_context(shared_use(home))
        database = stack.enter_context(closing(Database(home.database)))
        stack.enter_context(_only_server(home))
        key = host_key(home.host_key)
        hall = Hall(database, sharing=sharing)
        hall.jobs = stack.enter_context(closing(jobs or ProcessJobs()))
        await hall.resume_shared_matches()
        host_watcher = HostWatcher(home, hall)
        _make_private(home.players)
        visitors = Visitors(hall, home.players, is_open=guest_list.is_open)
        await visitors.sweep()
        listener: Listener
        try:
            # The listener needs the port, so nobody is accepted until it has been made.
            socket_server = await loop.create_server(
                lambda: listener.wire(), host, port, backlog=256, start_serving=False
            )
        except (OSError, UnicodeError) as error:
            raise _cannot_listen(host, port, error) from None
        port = socket_server.sockets[0].getsockname()[1]
        name = public_name or (socket.gethostname() if host in EVERYWHERE else host)
        address = ServerAddress(name, public_port or port, key.get_fingerprint(), bool(public_name))
        workers = stack.enter_context(closing(Workers(most_workers, launch)))
        context = ServerContext(hall, home.players, guest_list, limits, address, visitors, workers)
        listener = Listener(context, key)
        stack.push_async_callback(visitors.sweep)
        stack.push_async_callback(listener.close)
        stack.callback(socket_server.close)
        await socket_server.start_serving()
        for watch in (host_watcher.watch, listener.watch_keys, visitors.watch):
            stack.callback(asyncio.create_task(watch()).cancel)
        commands = HostCommands(context, local_only=host in ONLY_HERE and not public_name)
        takes_orders = await _open_sockets(stack, home, hall, commands)
        yield Listening(port, address.fingerprint, hall, address, takes_orders)


async def _open_sockets(
    stack: AsyncExitStack, home: Home, hall: Hall, commands: HostCommands
) -> bool:
    """Says whether it could. Players are served without them."""
    try:
        await stack.enter_async_context(taking_orders(home, commands.carry_out))
        await stack.enter_async_context(admitting_owner(home, hall))
    except (OSError, CardhallError) as error:
        folder = home.owner_socket.parent
        log.warning("`cardhall host` cannot be used, for want of %s: %s", folder, error)
        return False
    return True


class Listener:
    def __init__(self, context: ServerContext, key: SSHKey) -> None:
        self._context = context
        self._logins: dict[Wire, Login] = {}
        self._refused: set[Wire] = set()
        self._arriving: Login | Refusal | None = None
        self._options = SSHServerConnectionOptions(
            config=None,
            server_factory=lambda: self._arriving,
            server_host_keys=[key],
            server_version=VERSION,
            kex_algs=KEY_EXCHANGES,
            encryption_algs=CIPHERS,
            compression_algs=["none"],
            gss_host=None,
            x509_trusted_certs=None,
            host_based_auth=False,
            agent_forwarding=False,
            x11_forwarding=False,
            login_timeout=0,
            max_auth_tries=None,
            keepalive_interval=context.limits.keepalive,
            keepalive_count_max=3,
            line_editor=False,
            encoding=None,
            window=16 * READ_SIZE,
            max_pktsize=READ_SIZE,
        )

    def wire(self) -> Wire:
        return Wire(self._arrive, self._depart)

    async def watch_keys(self) -> None:
        changed = asyncio.Event()

        async def look() -> None:
            changed.set()

        if paths := self._context.guest_list.paths:
            await asyncio.gather(follow(lambda: paths, look), self._show_out_unlisted(changed))

    async def _show_out_unlisted(self, changed: asyncio.Event) -> None:
        """Disconnect whoever is off the list twice running: once may be an editor saving it."""
        guest_list, doubted = self._context.guest_list, set[Wire]()
        wait = guest_list.until_expiry()
        while True:
            if doubted:
                await asyncio.sleep(KEY_CHECK)
            else:
                with suppress(TimeoutError):
                    async with asyncio.timeout(wait):
                        await changed.wait()
            changed.clear()
            guest_list.reread()
            wait = guest_list.until_expiry()
            unlisted = {
                wire
                for wire, login in self._logins.items()
                if login.admission and not login.admission.holds(guest_list, wire.address)
            }
            for wire in unlisted & doubted:
                self._logins[wire].disconnect(Phrase("ssh.key_removed"))
            doubted = unlisted

    async def close(self) -> None:
        notices = {one: one.visit.closing_notice() for one in self._logins.values() if one.visit}
        # First, so that no hand is dealt or played out because somebody has been disconnected.
        await self._context.hall.close()
        for login in list(self._logins.values()):
            login.disconnect(notices.get(login, Phrase("ssh.closing")))
        loop = asyncio.get_running_loop()
        deadline = loop.time() + CLOSING_TIME + LINGER
        visits = [login.visit.task for login in self._logins.values() if login.visit]
        while self._logins and loop.time() < deadline:
            await asyncio.sleep(0.02)
        for wire in [*self._logins, *self._refused]:
            wire.hang_up()
        await asyncio.gather(*filter(None, visits), asyncio.sleep(0))

    def _arrive(self, wire: Wire) -> None:
        limits = self._context.limits
        if (reason := self._refusal(wire)) is None:
            log.info("%s connected", wire.name)
            self._logins[wire] = self._arriving = Login(self._context, wire)
            wire.hang_up_in(limits.login, Phrase("ssh.too_slow", seconds=round(limits.login)))
        elif len(self._refused) < MOST_BEING_REFUSED:
            self._refused.add(wire)
            self._arriving = Refusal(wire, reason)
            # It can be told why only after its user has accepted the host key.
            wire.hang_up_in(limits.login, reason)
        else:
            wire.hang_up()
            return
        wire.accept(Connection(asyncio.get_running_loop(), self._options))
        self._arriving = None

    def _refusal(self, wire: Wire) -> Phrase | None:
        limits, network = self._context.limits, network_of(wire.address)
        if len(self._logins) >= limits.connections:
            return Phrase("ssh.full")
        if (
            sum(network_of(other.address) == network for other in self._logins)
            >= limits.per_address
        ):
            return Phrase("ssh.too_many_here", count=limits.per_address)
        return None

    def _depart(self, wire: Wire) -> None:
        self._refused.discard(wire)
        self._logins.pop(wire, None)


@contextmanager
def _only_server(home: Home) -> Iterator[None]:
    """A second server would call off the first one's hands."""
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(home.serve_lock, timeout=0))
        except Timeout:
            raise CardhallError(Phrase("ssh.already_serving", path=home.data)) from None
        except OSError as error:
            reason = Phrase("files.unwritable", path=home.serve_lock, why=error.strerror)
            raise CardhallError(reason) from None
        yield


def _make_private(folder: Path) -> None:
    try:
        folder.mkdir(exist_ok=True)
        for path in (folder, *folder.iterdir()):
            if path.is_dir() and path.stat().st_mode & 0o077:
                path.chmod(0o700)
    except OSError as error:
        raise CardhallError(Phrase("files.unwritable", path=folder, why=error.strerror)) from None


def _cannot_listen(host: str, port: int, error: OSError | UnicodeError) -> CardhallError:
    why = str(error)
    if isinstance(error, OSError) and error.errno:
        why = (
            str(error.strerror) if isinstance(error, socket.gaierror) else os.strerror(error.errno)
        )
    return CardhallError(Phrase("ssh.cannot_listen", host=quoted(host), port=port, why=why))
