"""Where things are kept, and how they are found by name."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping
from functools import cache, lru_cache
from pathlib import Path

from msgspec import Struct

from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase

# What editors add to a name, and slips for .toml.
_WRONG_EXTENSIONS = ("", ".txt", ".rtf", ".tml", ".toml.txt", ".toml.rtf", ".toml.toml")


class Home(Struct, frozen=True):
    """One person's folders. Nothing is created until it is written."""

    config: Path
    data: Path

    @classmethod
    def at(cls, folder: Path) -> "Home":
        return cls(folder, folder)

    @classmethod
    def default(cls) -> "Home":
        if folder := os.environ.get("CARDHALL_HOME"):
            return cls.at(Path(folder).expanduser())
        import platformdirs

        dirs = platformdirs.PlatformDirs("cardhall", appauthor=False)
        return cls(dirs.user_config_path, dirs.user_data_path)

    @property
    def presets(self) -> Path:
        return self.config / "presets"

    @property
    def themes(self) -> Path:
        return self.config / "themes"

    @property
    def systems(self) -> Path:
        return self.config / "systems"

    @property
    def settings(self) -> Path:
        return self.config / "settings.toml"

    @property
    def database(self) -> Path:
        return self.data / "cardhall.db"

    @property
    def cache(self) -> Path:
        """What can be worked out again. Backups leave it out."""
        return self.data / "cache"

    @property
    def host_key(self) -> Path:
        return self.data / "ssh_host_key"

    @property
    def players(self) -> Path:
        return self.data / "players"

    @property
    def serve_lock(self) -> Path:
        return self.data / "serve.lock"

    @property
    def owner_socket(self) -> Path:
        """A running server's way in for the folder's owner."""
        return self.data / "control" / "hall"

    def guests_presets(self) -> list[Path]:
        """The preset folder of each of a server's players who has one."""
        return sorted(self.players.glob("*/presets"))


@cache
def shipped(folder: str) -> Path:
    """A folder of built-in files: in the installed package, or else at the top of a checkout."""
    package = Path(__file__).parents[1]
    return package / folder if (package / folder).is_dir() else package.parents[1] / folder


def canonical(word: str) -> str:
    """A name or keyword, whatever its case, its width, or the spaces around it."""
    return unicodedata.normalize("NFKC", word).strip().lower()


def letters(word: str) -> str:
    """A name without its spaces and hyphens: "Vegas Strip" and "vegas-strip" give the same."""
    return re.sub(r"[\s_‐–—-]+", "", canonical(word))


def loose_names(names: Collection[str]) -> dict[str, str]:
    """Each name by its `letters`, unless another has the same."""
    counts = Counter(map(letters, names))
    return {loose: name for name in names if counts[loose := letters(name)] == 1}


def meant(word: str, names: Collection[str]) -> str | None:
    """The one of the names that a person means by this word."""
    return name if (name := canonical(word)) in names else loose_names(names).get(letters(word))


def toml_files(folder: Path) -> Mapping[str, Path]:
    """A folder's TOML files by lower-case name, so that a name is never joined to a path."""
    return _by_name(folder, _listing(folder))


def saved_as_text(folder: Path) -> list[str]:
    """The names of the TOML files to which an editor has added .txt."""
    names = (name.lower() for name in _listing(folder) if not name.startswith("."))
    return sorted(canonical(n.removesuffix(".toml.txt")) for n in names if n.endswith(".toml.txt"))


def check_extension(folder: Path, name: str) -> None:
    """For a NAME.toml that is missing: raise if the file is there with another extension."""
    wrong = {canonical(name) + extension for extension in _WRONG_EXTENSIONS}
    for file in _listing(folder):
        if canonical(file) in wrong and os.path.isfile(folder / file):  # noqa: PTH113 (never raises)
            raise CardhallError(Phrase("files.extension", path=folder / file, name=f"{name}.toml"))


def _listing(folder: Path) -> tuple[str, ...]:
    try:
        return tuple(os.listdir(folder))  # noqa: PTH208 (a Path for each file is ten times slower)
    except (OSError, ValueError):
        return ()


@lru_cache(maxsize=16)
def _by_name(folder: Path, files: tuple[str, ...]) -> Mapping[str, Path]:
    wanted = (file for file in files if file.lower().endswith(".toml") and not file.startswith("."))
    stems = sorted((file[: -len(".toml")], file) for file in wanted)
    return {canonical(stem): folder / file for stem, file in stems}


def stamp(*paths: Path) -> tuple[tuple[int, ...] | None, ...]:
    """Changes when any of the files is saved, made or removed, or given other permissions."""
    stamps: list[tuple[int, ...] | None] = []
    for path in paths:
        try:
            status = path.stat()
            stamps.append((status.st_mtime_ns, status.st_size, status.st_mode))
        except OSError:
            stamps.append(None)
    return tuple(stamps)
