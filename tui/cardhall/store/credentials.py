"""Codes and passwords: how they are made, and the hashes that are kept in their place."""

import asyncio
import hashlib
import re
import secrets
from concurrent.futures import ThreadPoolExecutor

CODE_START = "join-"
# No letter or digit that can be mistaken for another.
_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"
# Scrypt's N, r and p: 32 MB for each hash. They are stored with it, so they can be raised.
_COST = 2**15, 8, 1
# One hash at a time, however many people are guessing.
_THREAD = ThreadPoolExecutor(1, "scrypt")


def new_code() -> str:
    """99 random bits."""
    return CODE_START + _groups(5)


def is_code(user: str) -> bool:
    """True of a mistyped code too, which is nearly as secret as the right one."""
    return CODE_START in user.lower() and len(user) >= 16


def code_digest(code: str) -> str:
    """A code has too many bits to search, so a quick hash is enough."""
    return hashlib.sha256(code.lower().encode()).hexdigest()


def is_login(user: str) -> bool:
    """Whether it has the form of a login name, which says nothing of who has one."""
    return bool(re.fullmatch("[a-z]{1,8}-[0-9]+", user.lower()))


def new_password() -> str:
    """79 random bits."""
    return _groups(4)


async def hash_password(password: str) -> str:
    salt = secrets.token_hex(16)
    return "$".join(["scrypt", *map(str, _COST), salt, await _scrypt(password, salt, *_COST)])


async def password_matches(typed: str, stored: str | None) -> bool:
    """With nothing stored it takes as long, so that the time tells a stranger nothing."""
    if stored is None:
        await hash_password(typed)
        return False
    _, n, r, p, salt, digest = stored.split("$")
    return secrets.compare_digest(await _scrypt(typed, salt, int(n), int(r), int(p)), digest)


async def _scrypt(password: str, salt: str, n: int, r: int, p: int) -> str:
    def work() -> str:
        secret = password.strip().lower().encode()
        return hashlib.scrypt(secret, salt=salt.encode(), n=n, r=r, p=p, maxmem=256 * n * r).hex()

    return await asyncio.get_running_loop().run_in_executor(_THREAD, work)


def _groups(count: int) -> str:
    return "-".join("".join(secrets.choice(_LETTERS) for _ in range(4)) for _ in range(count))
