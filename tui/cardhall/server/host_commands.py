"""What the server does for a host: by a `cardhall host` command, or from their screen."""

import asyncio
import logging
import time
from datetime import UTC, datetime
from functools import partial
from itertools import chain

from msgspec.structs import replace

from cardhall.core.errors import CardhallError, plain, quoted
from cardhall.core.language import Phrase, Words
from cardhall.hall.guest import Guest
from cardhall.protocol import messages as to
from cardhall.protocol.accounts import INVITE_HOURS, Invite, Moderation
from cardhall.protocol.commands import LONGEST_MESSAGE
from cardhall.protocol.people import Person
from cardhall.server.context import ServerContext
from cardhall.server.control import Order, Row
from cardhall.settings.document import read_bytes
from cardhall.settings.folders import Home, canonical
from cardhall.settings.preset_files import file_name, full_text, put
from cardhall.settings.presets import Preset, Presets
from cardhall.store.accounts import BROWSER_START, KEY_START, Account, Accounts, devices_of
from cardhall.store.invitations import Invitations
from cardhall.store.names import LONGEST_NAME, check_free, skeletons, tidy

log = logging.getLogger(__package__)


class HostCommands:
    def __init__(self, context: ServerContext, home: Home, local_only: bool) -> None:
        self._context, self._home = context, home
        self._local_only = local_only
        self._hall, self._database = context.hall, context.hall.database
        self._accounts = Accounts(self._database)

    async def carry_out(self, order: Order) -> list[Row]:
        match order.action:
            case "invite":
                return [await self._invite(order)]
            case "say":
                return [self._say(order.text)]
            case "who" | "players":
                words, everyone = Words(order.language), order.action == "players"
                accounts = self._accounts.everyone()
                return [self._row(a, words) for a in accounts if everyone or self._is_here(a)]
        account = self._named(order.text)
        await self._moderate(account, order.action)
        return [{"id": account.id, "name": account.name}]

    async def answer(self, host: Guest, request: to.HostRequest) -> Invite | None:
        """The hall has checked that they are a host."""
        match request:
            case to.InviteFriend(name):
                row = await self._invite(Order("invite", name, INVITE_HOURS * 3600))
                if self._local_only:
                    host.tell(to.Announced(Phrase("host.local_only")))
                # A newcomer has no command of their own to adapt, so they get the whole of one.
                return Invite(row["code"], replace(self._context.server, public=True))
            case to.Moderate(player, action):
                account = next((a for a in self._accounts.everyone() if a.id == player), None)
                among_hosts = account is None or account.host or action in ("promote", "demote")
                if account is None or (among_hosts and not host.owner):
                    raise CardhallError(Phrase("hosting.only_owner"))
                await self._moderate(account, action)
            case to.OfferPreset(preset):
                await asyncio.to_thread(self._offer, host.person, preset)
        return None

    def _offer(self, host: Person, preset: Preset) -> None:
        """It joins the owner's presets. Only whoever offered it can put another in its place."""
        presets, name = Presets(self._home.presets), file_name(preset.key)
        header = f"# Offered to everyone by player {host.id}.\n".encode()
        known = presets.own().get(name)
        if name in presets.built_in() or (known and not read_bytes(known).startswith(header)):
            raise CardhallError(Phrase("hosting.taken", name=quoted(name)))
        put(presets, name, header + full_text(preset.rules).encode())
        log.info("host offer %s", quoted(name))

    async def _moderate(self, account: Account, action: Moderation) -> None:
        match action:
            case "mute" | "unmute":
                await self._mute(account, action == "mute")
            case "promote" | "demote":
                await self._promote(account, action == "promote")
            case "kick":
                if not self._is_here(account):
                    raise CardhallError(Phrase("host.not_here", name=quoted(account.name)))
                self._send_away(account, Phrase("accounts.kicked"))
            case "ban" | "unban":
                banned = action == "ban"
                await self._database.run(partial(self._accounts.mark, account.id, "banned", banned))
                if banned:
                    self._send_away(account, Phrase("accounts.banned"))
                    self._hall.remove_chat(account.id)
        log.info("host %s %s", action, quoted(account.name))

    async def _invite(self, order: Order) -> Row:
        name, player = tidy(order.text), None
        if order.returning:
            account = self._named(order.text)
            if account.banned:
                raise CardhallError(Phrase("host.is_banned", name=quoted(account.name)))
            name, player = account.name, account.id
        elif len(order.text.strip()) > LONGEST_NAME:
            raise CardhallError(Phrase("host.long_name", count=LONGEST_NAME))
        else:
            try:
                check_free(self._database, name)
            except CardhallError:
                raise CardhallError(Phrase("host.name_taken", name=quoted(name))) from None
        expires = int(time.time()) + order.seconds
        issue = partial(Invitations(self._database).issue, by_host=True, name=name, player=player)
        code = await self._database.run(partial(issue, expires, language=order.friend_language))
        log.info("host invite %s", quoted(name))
        return {
            "code": code,
            "command": self._context.server.command(code),
            "url": self._context.server.link(code),
            "fingerprint": self._context.server.fingerprint,
            "expires": datetime.fromtimestamp(expires, UTC).isoformat(),
            "name": name or None,
            "local_only": self._local_only,
        }

    def _say(self, typed: str) -> Row:
        text = " ".join(plain(typed).split())
        if not 0 < len(text) <= LONGEST_MESSAGE:
            raise CardhallError(Phrase("host.bad_message", count=LONGEST_MESSAGE))
        self._hall.tell_all(to.Announced(Phrase("accounts.host_says", text=text)))
        return {"text": text, "told": len({guest.person.id for guest in self._hall.guests})}

    async def _mute(self, account: Account, muted: bool) -> None:
        await self._database.run(partial(self._accounts.mark, account.id, "muted", muted))
        for guest in self._guests(account):
            if guest.muted != muted:
                guest.muted = muted
                guest.tell(to.Announced(Phrase("accounts.muted" if muted else "accounts.unmuted")))

    async def _promote(self, account: Account, host: bool) -> None:
        await self._database.run(partial(self._accounts.mark, account.id, "promoted", host))
        for guest in self._guests(account):
            if guest.host != host:
                guest.host = host
                guest.tell(to.HostChanged(host))
                guest.tell(to.Announced(Phrase("hosting.promoted" if host else "hosting.demoted")))

    def _send_away(self, account: Account, reason: Phrase) -> None:
        """As if they had left, so the table plays out any hand of theirs at once."""
        for connected in self._context.connections.of(account.identity):
            connected.disconnect(reason, keep_seat=False)

    def _named(self, typed: str) -> Account:
        """By name, by the number that `players` shows, or by what the name looks like."""
        accounts, wanted, alike = self._accounts.everyone(), canonical(typed), skeletons(typed)
        matches = chain(
            (account for account in accounts if wanted and canonical(account.name) == wanted),
            (account for account in accounts if str(account.id) == wanted.lstrip("#")),
            (account for account in accounts if skeletons(account.name) & alike),
        )
        if found := next(matches, None):
            return found
        raise CardhallError(Phrase("host.no_such_player", name=quoted(typed)))

    def _guests(self, account: Account) -> list[Guest]:
        return self._hall.windows_of(Person(account.id))

    def _is_here(self, account: Account) -> bool:
        return any(self._context.connections.of(account.identity))

    def _row(self, account: Account, words: Words) -> Row:
        presets = filter(None, map(self._hall.preset_at, self._guests(account)))
        connections = self._context.connections.of(account.identity)
        addresses = sorted({connected.address for connected in connections})
        devices = devices_of(self._database, account.id)
        return {
            "id": account.id,
            "name": account.name,
            "online": bool(addresses),
            "table": next((preset.text("name", words) for preset in presets), None),
            "addresses": addresses,
            "keys": [device.id for device in devices if device.id.startswith(KEY_START)],
            "browsers": sum(device.id.startswith(BROWSER_START) for device in devices),
            "login": next((device.login for device in devices if device.login), None),
            "invited": account.invited,
            "muted": account.muted,
            "banned": account.banned,
            "host": account.host,
        }
