"""How to add the `fast` extra to this copy of Cardhall, which no package index has."""

import os
import shlex
import subprocess
import sys
from importlib import metadata
from pathlib import Path

from cardhall.language import Phrase


def slow_warning() -> Phrase:
    """A single executable can have nothing added to it."""
    if getattr(sys, "frozen", False):
        return Phrase("odds.simulate.slow_for_good")
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return Phrase("odds.simulate.slow", command=join(_install("numba")))


def _install(package: str) -> list[str]:
    """The environments that pipx and uv make have no pip of their own."""
    prefix = Path(sys.prefix)
    if (prefix / "pipx_metadata.json").exists():
        return ["pipx", "inject", prefix.name, package]
    installers = (each.read_text("INSTALLER") for each in metadata.distributions(name="cardhall"))
    if any((installer or "").strip() == "uv" for installer in installers):
        return ["uv", "pip", "install", "--python", sys.executable, package]
    return [sys.executable, "-m", "pip", "install", package]
