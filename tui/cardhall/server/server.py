"""Opens the hall and its doors, and closes them in good order."""

import asyncio
import logging
import os
import socket
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import (
    AsyncExitStack,
    ExitStack,
    asynccontextmanager,
    closing,
    contextmanager,
    suppress,
)
from functools import partial
from pathlib import Path
from typing import NamedTuple, Protocol

from filelock import FileLock, Timeout

from cardhall.core.errors import CardhallError, quoted
from cardhall.core.jobs import Jobs
from cardhall.core.language import Phrase
from cardhall.hall.hall import Hall, Sharing
from cardhall.protocol.accounts import ServerAddress
from cardhall.server.admission import Connected, Crowd
from cardhall.server.context import ServerContext
from cardhall.server.control import taking_orders
from cardhall.server.host_commands import HostCommands
from cardhall.server.host_watcher import HostWatcher
from cardhall.server.keys import GuestList, host_key
from cardhall.server.limits import EVERYWHERE, ConnectionLimits, Doors
from cardhall.server.metering import metered_task
from cardhall.server.owner import admitting_owner
from cardhall.server.processes import ProcessJobs
from cardhall.server.ssh.door import SshDoor
from cardhall.server.visitors import Visitors
from cardhall.server.workers import Launch, Workers, launch_process
from cardhall.settings.folders import Home
from cardhall.settings.watching import follow
from cardhall.store.database import Database
from cardhall.store.folder_lock import shared_use

log = logging.getLogger(__package__)

KEY_CHECK = 2.0


class Door(Protocol):
    def protocol(self) -> asyncio.BaseProtocol: ...

    async def close(self, notices: Mapping[object, Phrase]) -> None: ...


class Listening(NamedTuple):
    port: int
    fingerprint: str
    hall: Hall
    address: ServerAddress
    takes_orders: bool
    """Whether `cardhall host` can reach it."""
    web_port: int | None


@asynccontextmanager
async def serving(
    home: Home,
    doors: Doors,
    guest_list: GuestList,
    limits: ConnectionLimits = ConnectionLimits(),  # noqa: B008 (frozen)
    sharing: Sharing = Sharing(),  # noqa: B008 (frozen)
    *,
    most_workers: int = 1,
    launch: Launch = launch_process,
    jobs: Jobs | None = None,
) -> AsyncIterator[Listening]:
    """Serve for as long as the block lasts."""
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
        open_doors: list[Door] = []
        ports = [doors.port] if doors.web_port is None else [doors.port, doors.web_port]

        def arrive(door: int) -> asyncio.BaseProtocol:
            return open_doors[door].protocol()

        listeners = [
            stack.enter_context(closing(await _bind(doors.host, port, partial(arrive, door))))
            for door, port in enumerate(ports)
        ]
        port, *web_port = (listener.sockets[0].getsockname()[1] for listener in listeners)
        name = doors.public_name or (
            socket.gethostname() if doors.host in EVERYWHERE else doors.host
        )
        page = None
        if web_port:
            from cardhall.server.web.site import page_address

            page = doors.web_url or page_address(doors, web_port[0])
        address = ServerAddress(
            name, doors.public_port or port, key.get_fingerprint(), bool(doors.public_name), page
        )
        workers = stack.enter_context(closing(Workers(most_workers, launch)))
        context = ServerContext(
            hall, home.players, guest_list, limits, address, visitors, workers, Crowd(limits)
        )
        open_doors.append(SshDoor(context, key))
        if web_port:
            from cardhall.server.web.door import WebDoor

            open_doors.append(WebDoor(context, doors.web_url))
        stack.push_async_callback(visitors.sweep)
        stack.push_async_callback(_close, context, open_doors)
        for listener in listeners:
            stack.callback(listener.close)
            await listener.start_serving()
        for watch in (host_watcher.watch(), _watch_keys(context), visitors.watch()):
            stack.callback(asyncio.create_task(watch).cancel)
        commands = HostCommands(context, home, local_only=doors.only_here)
        hall.hosting = commands.answer
        takes_orders = await _open_sockets(stack, home, hall, commands)
        yield Listening(
            port, address.fingerprint, hall, address, takes_orders, next(iter(web_port), None)
        )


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


async def _watch_keys(context: ServerContext) -> None:
    changed = asyncio.Event()

    async def look() -> None:
        changed.set()

    if paths := context.guest_list.paths:
        await asyncio.gather(follow(lambda: paths, look), _show_out_unlisted(context, changed))


async def _show_out_unlisted(context: ServerContext, changed: asyncio.Event) -> None:
    """Disconnect whoever is off the list twice running: once may be an editor saving it."""
    guest_list, doubted = context.guest_list, set[Connected]()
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
            one
            for one in context.connections.values()
            if one.admission and not one.admission.holds(guest_list, one.address)
        }
        for one in unlisted & doubted:
            one.disconnect(Phrase("ssh.key_removed"))
        doubted = unlisted


async def _close(context: ServerContext, doors: list[Door]) -> None:
    notices = {one.terminal: one.closing_notice() for one in context.connections.values()}
    # First, so that no hand is dealt or played out because somebody has been disconnected.
    await context.hall.close()
    await asyncio.gather(*(door.close(notices) for door in doors))


async def _bind(
    host: str, port: int, protocol: Callable[[], asyncio.BaseProtocol]
) -> asyncio.Server:
    """A door needs to know its port, so nobody is accepted yet."""
    try:
        create = asyncio.get_running_loop().create_server
        return await create(protocol, host, port, backlog=256, start_serving=False)
    except (OSError, UnicodeError) as error:
        raise _cannot_listen(host, port, error) from None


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
