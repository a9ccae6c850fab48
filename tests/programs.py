"""Programs from outside the project that some tests run."""

import shutil

import pytest

PACKAGES = {
    "bash": "bash",
    "chromium": "chromium",
    "nginx": "nginx-light",
    "ssh": "openssh-client",
    "dbclient": "dropbear-bin",
    "plink": "putty-tools",
}


def require(program: str) -> None:
    """Skips the test if the program is not installed."""
    if not shutil.which(program):
        pytest.skip(f"needs {program} (Debian: {PACKAGES[program]})")
