"""Decides whether one connection's key, code or password lets it in, and as whom."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from asyncssh import SSHKey
from msgspec.structs import replace

from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase
from cardhall.protocol.accounts import NewPassword
from cardhall.server.admission import Admission, PasswordOffer
from cardhall.server.context import ServerContext
from cardhall.settings.folders import Home
from cardhall.settings.preferences import save_preferences
from cardhall.store.accounts import PASSWORD, Account, Accounts, add_device
from cardhall.store.credentials import (
    hash_password,
    is_code,
    is_login,
    new_password,
    password_matches,
)
from cardhall.store.invitations import Invitation, Invitations, Joined

MOST_KEYS_TRIED = 20


class LoginAttempt:
    """A method that raises `CardhallError` gives the reason for ending the connection."""

    def __init__(self, context: ServerContext, address: str) -> None:
        self._context = context
        self._address = address
        self._database = context.hall.database
        self._accounts = Accounts(self._database)
        self._invitations = Invitations(self._database)
        self._wrong_code = ""

    def key_refusal(self, user: str, key: SSHKey) -> str | None:
        """Why a signature is not worth asking for, for the log. Nothing is stored."""
        fingerprint, guests = key.get_fingerprint(), self._context.guest_list
        holder, removed = self._accounts.with_key(fingerprint)
        if (login := self._accounts.with_login(user)) and login[0] != holder:
            return "not a key of the player with that login name"
        if is_login(user) and holder is None and guests.is_open:
            # If it got in, a stranger would learn that nobody has that login name.
            return "a new key, with what may be a login name"
        if holder and holder.banned:
            # They are told so, once they have shown that the key is theirs.
            return None
        guests.reread()
        known = not removed and _by_key(user, fingerprint, holder).holds(guests, self._address)
        # A player may well use the command that first brought them, whose code is spent.
        if is_code(user) and not (holder and known):
            return None if self.invitation(user) else "its code is wrong, spent or expired"
        if removed:
            return "its player has removed it"
        return None if known else guests.refusal(key, self._address)

    async def by_signed_key(self, user: str, key: SSHKey) -> Admission | None:
        fingerprint = key.get_fingerprint()
        if is_code(user) and self._may_guess and (invitation := self._invitations.read(user)):
            spend = partial(self._invitations.spend_on_key, user, fingerprint, self._address)
            return await self._join(spend, fingerprint, invitation)
        if self.key_refusal(user, key):
            return None
        holder, removed = self._accounts.with_key(fingerprint)
        admission = self._checked(_by_key(user, fingerprint, holder))
        return None if removed else admission

    async def by_code_alone(self, code: str) -> PasswordOffer | None:
        if not (is_code(code) and (invitation := self.invitation(code))):
            return None
        new = NewPassword(self._invitations.login_for(code), new_password())

        async def accept() -> Admission:
            hashed, spend = await hash_password(new.password), self._invitations.spend_on_password
            admission = await self._join(
                partial(spend, code, new.login, hashed, self._address), PASSWORD, invitation
            )
            self._context.guesses.was_right(self._address, new.login)
            return admission

        return PasswordOffer(new, accept, invitation.language)

    async def by_password(self, user: str, password: str) -> Admission | None:
        """A login name that nobody has is treated as one whose password is wrong."""
        login, guesses = user.lower(), self._context.guesses
        if not guesses.allowed(self._address, login):
            raise CardhallError(Phrase("accounts.too_many_guesses"))
        guesses.count(self._address, login)
        hashed = found[1] if (found := self._accounts.with_login(login)) else None
        right = await password_matches(password, hashed)
        # It may have been changed or removed meanwhile.
        if not (right and (now := self._accounts.with_login(login)) and now[1] == hashed):
            return None
        guesses.was_right(self._address, login)
        return self._checked(Admission.of(now[0], PASSWORD))

    def by_browser(self, device: str) -> Admission:
        holder, removed = self._accounts.with_key(device)
        if removed or not (holder or self._context.guest_list.is_open):
            raise CardhallError(self.browser_advice("", removed=removed) or "")
        who = _by_key("", device, holder)
        return self._checked(who if who.name else replace(who, name="Guest", unnamed=True))

    async def by_browser_code(self, code: str, device: str) -> Admission:
        if (invitation := self.invitation(code)) is None:
            raise CardhallError(self.browser_advice(code, removed=False) or "")
        spend = partial(self._invitations.spend_on_key, code, device, self._address)
        return await self._join(spend, device, invitation)

    async def by_browser_password(self, login: str, password: str, device: str) -> Admission:
        """The browser is then a device of its own, and is not asked again."""
        who = await self.by_password(login.strip(), password)
        if not (who and (account := self._accounts.with_identity(who.identity))):
            raise CardhallError(Phrase("web.bad_password"))
        await self._database.run(
            partial(add_device, self._database, account.id, device, self._address)
        )
        return self.by_browser(device)

    def browser_advice(self, code: str, *, removed: bool) -> Phrase | None:
        """For one that is nobody's, and has no good code. On an open server it needs none."""
        if code:
            return Phrase("web.bad_code" if self._may_guess else "accounts.too_many_guesses")
        if removed:
            return Phrase("accounts.device_removed")
        return None if self._context.guest_list.is_open else Phrase("web.needs_invitation")

    def advice(self, user: str, keys: list[SSHKey]) -> Phrase:
        """For a client whose code, password or keys have been refused."""
        if is_code(user):
            return Phrase("accounts.bad_code" if self._may_guess else "accounts.too_many_guesses")
        if is_login(user):
            return Phrase("accounts.bad_password")
        if any(self._accounts.with_key(key.get_fingerprint())[1] for key in keys):
            return Phrase("accounts.device_removed")
        if len(keys) >= MOST_KEYS_TRIED:
            return Phrase("ssh.too_many_keys")
        return Phrase("ssh.key_refused" if keys else "ssh.no_key")

    @property
    def _may_guess(self) -> bool:
        return self._context.guesses.allowed(self._address)

    def invitation(self, code: str) -> Invitation | None:
        """A wrong code counts as one guess, however many keys come with it."""
        if not self._may_guess:
            return None
        found = self._invitations.read(code)
        if found is None and code != self._wrong_code:
            self._wrong_code = code
            self._context.guesses.count(self._address)
        return found

    async def _join(
        self, spend: Callable[[], Joined], device: str, invitation: Invitation
    ) -> Admission:
        async def spend_and_disconnect() -> Joined:
            joined, connections = await self._database.run(spend), self._context.connections
            reasons = dict.fromkeys(joined.removed, Phrase("accounts.device_removed"))
            if device == PASSWORD:
                reasons[PASSWORD] = Phrase("accounts.password_changed")
            for old, reason in reasons.items():
                for connected in connections.of(joined.account.identity, old):
                    connected.disconnect(reason)
            if invitation.language:
                who = Admission.of(joined.account, device)
                settings = Home.at(self._context.players / who.folder).settings
                with suppress(CardhallError):
                    await asyncio.to_thread(
                        save_preferences, settings, {"language": invitation.language}
                    )
            return joined

        # A device that the store has removed must be disconnected, even if this one has gone.
        joined = await asyncio.shield(spend_and_disconnect())
        return self._checked(replace(Admission.of(joined.account, device), unnamed=joined.unnamed))

    def _checked(self, admission: Admission) -> Admission:
        """Every way in ends here, with nothing awaited afterwards, so no ban is missed."""
        if (account := self._accounts.with_identity(admission.identity)) and account.banned:
            raise CardhallError(Phrase("accounts.banned"))
        self._context.guest_list.reread()
        if not admission.holds(self._context.guest_list, self._address):
            raise CardhallError(Phrase("ssh.key_removed"))
        return admission


def _by_key(user: str, fingerprint: str, holder: Account | None) -> Admission:
    """The user name names only a player who has no name yet."""
    name = "" if is_code(user) else user
    if holder is None:
        return Admission(fingerprint, fingerprint, name)
    return replace(Admission.of(holder, fingerprint), name=holder.name or name)
