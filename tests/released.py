"""The folders that earlier releases wrote, and the keys that go with them."""

import shutil
from pathlib import Path

import asyncssh
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

RELEASE = Path(__file__).parent / "data" / "release-0.1.0"
SECOND_RELEASE = RELEASE.with_name("release-67f9ed7")
EXPORTS = RELEASE / "exports"


def fixed_key(name: str) -> asyncssh.SSHKey:
    key = Ed25519PrivateKey.from_private_bytes(name.encode().ljust(32, b"."))
    form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    return asyncssh.import_private_key(key.private_bytes(*form, serialization.NoEncryption()))


def copy_release(folder: Path, release: Path = RELEASE) -> Path:
    shutil.copytree(release / "folder", folder)
    fixed_key("host").write_private_key(folder / "ssh_host_key")
    return folder


def admit_players(server) -> None:
    """Gives a test server's clients the keys of the folder's two SSH players."""
    for name in ("ann", "bob"):
        server.keys[name] = fixed_key(name)
        server.keys[name].write_private_key(server.folder / name)
        (server.folder / name).chmod(0o600)
