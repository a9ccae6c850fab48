"""Decides whether one connection's key, code or password lets it in, and as whom."""

from functools import partial

from asyncssh import SSHKey
from msgspec.structs import replace

from cardhall.errors import CardhallError
from cardhall.history.accounts import PASSWORD, Account, Accounts
from cardhall.history.credentials import hash_password, is_code, new_password, password_matches
from cardhall.history.invitations import Invitations, Joined
from cardhall.language import Phrase
from cardhall.ssh.admission import Admission, NewPassword
from cardhall.ssh.context import ServerContext


class Applicant:
    """A method that raises `CardhallError` gives the reason for ending the connection."""

    def __init__(self, context: ServerContext, address: str) -> None:
        self._context = context
        self._address = address
        self._database = context.hall.database
        self._accounts = Accounts(self._database)
        self._invitations = Invitations(self._database)
        self._wrong_code = ""

    def is_login(self, user: str) -> bool:
        """Whether the user name is one that goes with a password."""
        return self._accounts.with_login(user) is not None

    def key_refusal(self, user: str, key: SSHKey) -> str | None:
        """Why a signature is not worth asking for, for the log. Nothing is stored."""
        fingerprint, guests = key.get_fingerprint(), self._context.guest_list
        holder, removed = self._accounts.with_key(fingerprint)
        if (login := self._accounts.with_login(user)) and login[0] != holder:
            return "not a key of the player with that login name"
        if holder and holder.banned:
            # They are told so, once they have shown that the key is theirs.
            return None
        guests.reread()
        known = not removed and _by_key(user, fingerprint, holder).holds(guests, self._address)
        # A player may well use the command that first brought them, whose code is spent.
        if is_code(user) and not (holder and known):
            return None if self._code_is_good(user) else "its code is wrong, spent or expired"
        if removed:
            return "its player has removed it"
        return None if known else guests.refusal(key, self._address)

    async def by_signed_key(self, user: str, key: SSHKey) -> Admission | None:
        fingerprint = key.get_fingerprint()
        if is_code(user) and self._may_guess and self._invitations.is_good(user):
            spend = partial(self._invitations.spend_on_key, user, fingerprint, self._address)
            return self._joined(await self._database.run(spend), fingerprint)
        if self.key_refusal(user, key):
            return None
        holder, removed = self._accounts.with_key(fingerprint)
        name = holder.name if holder and self.is_login(user) else user
        admission = self._checked(_by_key(name, fingerprint, holder))
        return None if removed else admission

    async def by_code_alone(self, user: str) -> Admission | None:
        if not (is_code(user) and self._code_is_good(user)):
            return None
        password, spend = new_password(), self._invitations.spend_on_password
        hashed = await hash_password(password)
        joined = await self._database.run(partial(spend, user, hashed, self._address))
        self._context.guesses.was_right(self._address, joined.account.id)
        admission = self._joined(joined, PASSWORD)
        return replace(admission, new_password=NewPassword(joined.login, password))

    async def by_password(self, user: str, password: str) -> Admission | None:
        if (found := self._accounts.with_login(user)) is None:
            return None
        (account, hashed), guesses = found, self._context.guesses
        if not guesses.allowed(self._address, account.id):
            raise CardhallError(Phrase("accounts.too_many_guesses"))
        guesses.count(self._address, account.id)
        right = await password_matches(password, hashed)
        # It may have been changed or removed meanwhile.
        if not (right and (now := self._accounts.with_login(user)) and now[1] == hashed):
            return None
        guesses.was_right(self._address, account.id)
        return self._checked(Admission.of(now[0], PASSWORD))

    def advice(self, user: str, keys: list[SSHKey]) -> Phrase:
        """For a client that has nothing left to try but these keys, which were refused."""
        if is_code(user):
            return Phrase("accounts.bad_code" if self._may_guess else "accounts.too_many_guesses")
        if any(self._accounts.with_key(key.get_fingerprint())[1] for key in keys):
            return Phrase("accounts.device_removed")
        return Phrase("ssh.key_refused" if keys else "ssh.no_key")

    @property
    def _may_guess(self) -> bool:
        return self._context.guesses.allowed(self._address)

    def _code_is_good(self, code: str) -> bool:
        """A wrong one counts once, however many keys come with it."""
        if not self._may_guess:
            return False
        good = self._invitations.is_good(code)
        if not good and code != self._wrong_code:
            self._wrong_code = code
            self._context.guesses.count(self._address)
        return good

    def _joined(self, joined: Joined, device: str) -> Admission:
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
    """The user name is the player's name only for a first key that came by the list."""
    if holder is None:
        return Admission(fingerprint, fingerprint, "" if is_code(user) else user)
    admission = Admission.of(holder, fingerprint)
    keeps_name = holder.invited or holder.identity != fingerprint or is_code(user)
    return admission if keeps_name else replace(admission, name=user)
