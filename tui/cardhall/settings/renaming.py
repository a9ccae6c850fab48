"""The files' part in renaming or deleting a preset. `store.renaming` moves its hands too."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from msgspec import Struct

from cardhall.core.errors import CardhallError
from cardhall.core.game import Rules
from cardhall.core.language import Phrase
from cardhall.settings.check import folded
from cardhall.settings.document import Document, read_document
from cardhall.settings.editing import with_text_key
from cardhall.settings.folders import canonical, meant
from cardhall.settings.preset_files import file_name, may_replace, new_path, title_of
from cardhall.settings.presets import HOSTED, HostFiles, Preset, PresetLoader, Presets
from cardhall.settings.writing import write_atomically

KEPT = ".deleted"
"""Added to the name of a deleted preset's file, except on a server."""


class FileChange(Struct, frozen=True):
    """All that is to be done, worked out before any file is touched."""

    old: str
    new: str | None
    """`None` if it is deleted."""
    source: Path
    target: Path | None
    rewrites: Sequence[tuple[Document, str]] = ()

    @contextmanager
    def made(self) -> Iterator[None]:
        """The files are put back if any step fails, or the block does."""
        with ExitStack() as undo:
            for document, text in self.rewrites:
                _write(document, text)
                undo.callback(_write, document, document.text)
            try:
                if self.target:
                    self.source.replace(self.target)
                    undo.callback(self.target.replace, self.source)
                else:
                    self.source.unlink()
            except OSError as error:
                reason = Phrase("files.unwritable", path=self.source, why=error.strerror)
                raise CardhallError(reason) from None
            yield
            undo.pop_all()


def plan_rename(
    presets: Presets, reference: str, name: str, guests: Sequence[Path] = ()
) -> FileChange:
    """Presets that extend it follow: the person's own, and those in their `guests`' folders."""
    old, source = _own(presets, reference)
    target = source if file_name(name) == old else new_path(presets, name, replacing=True)
    new, rewrites = canonical(target.stem), []
    # A broken file is only moved.
    with suppress(CardhallError):
        document, title = read_document(source), title_of(name)
        if may_replace(presets, source) and folded(document.data).get("name", target.stem) != title:
            rewrites.append((document, with_text_key(document, "name", title)))
    if new != old:
        children = _children(presets, old)
        rewrites += [(child, with_text_key(child, "extends", new)) for child in children]
        host = HostFiles({old + HOSTED: Preset(old + HOSTED, Rules(game=""))})
        for folder in guests:
            for child in _children(Presets(folder, paths=False, host=host), old + HOSTED):
                with suppress(CardhallError):
                    rewrites.append((child, with_text_key(child, "extends", new + HOSTED)))
    return FileChange(old, new, source, target, rewrites)


def plan_delete(presets: Presets, reference: str) -> FileChange:
    old, source = _own(presets, reference)
    if children := _children(presets, old):
        names = ", ".join(child.path.stem for child in children)
        raise CardhallError(Phrase("files.extended", name=old, others=names))
    kept = source.with_name(source.name + KEPT) if presets.paths else None
    return FileChange(old, None, source, kept)


def _own(presets: Presets, reference: str) -> tuple[str, Path]:
    own, loader = presets.own(), PresetLoader(presets)
    key = meant(reference, own) or meant(title_of(reference), own)
    if key is None:
        found = loader.load(reference)
        if found.key not in own:
            raise CardhallError(Phrase("files.not_own", name=Path(found.key).name))
        key = found.key
    return key, own[key]


def _children(presets: Presets, key: str) -> list[Document]:
    loader = PresetLoader(presets)
    return [
        read_document(path)
        for name, path in presets.own().items()
        if name != key and loader.parent_of(name) == key and may_replace(presets, path)
    ]


def _write(document: Document, text: str) -> None:
    write_atomically(document.path, text, encoding=document.encoding, newline=document.newline)
