"""Where things are kept."""

import os
import unicodedata
from importlib.resources import files
from pathlib import Path

from msgspec import Struct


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
    def settings(self) -> Path:
        return self.config / "settings.toml"

    @property
    def database(self) -> Path:
        return self.data / "cardhall.db"


def shipped(folder: str) -> Path:
    """`config` or `themes`: inside the package once installed, at the top of a checkout before."""
    package = Path(str(files("cardhall")))
    return package / folder if (package / folder).is_dir() else package.parents[1] / folder


def canonical(word: str) -> str:
    """A name or keyword, whatever its case, its width, or the spaces around it."""
    return unicodedata.normalize("NFKC", word).strip().lower()


def toml_files(folder: Path) -> dict[str, Path]:
    """A folder's TOML files by lower-case name, so that a name is never joined to a path."""
    try:
        paths = sorted(folder.iterdir())
    except OSError:
        return {}
    wanted = (p for p in paths if p.suffix.lower() == ".toml" and not p.name.startswith("."))
    return {canonical(path.stem): path for path in wanted}


def stamp(*paths: Path) -> tuple[tuple[int, int] | None, ...]:
    """Changes when any of the files is saved, made or removed."""
    stamps: list[tuple[int, int] | None] = []
    for path in paths:
        try:
            status = path.stat()
            stamps.append((status.st_mtime_ns, status.st_size))
        except OSError:
            stamps.append(None)
    return tuple(stamps)
