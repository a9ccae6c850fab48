"""The question of which rules: a few presets, and a button for all of them."""

from collections.abc import Sequence
from typing import Any, ClassVar

from textual.binding import BindingType

from cardhall.core.language import Phrase, Words
from cardhall.protocol.options import TableOptions
from cardhall.settings.presets import Preset
from cardhall.settings.shortlist import by_game, shortlist
from cardhall.ui.available_actions import ActionBinding
from cardhall.ui.widgets.dialogs import Choose

Offer = tuple[Preset, TableOptions | None]
"""With the options, for a table that is set up as it was before."""


class ChoosePreset(Choose[Offer]):
    """The cursor starts on the `wanted` key, or on `first`: a row with a label of its own."""

    BINDINGS: ClassVar[list[BindingType]] = [
        ActionBinding("right", "show_all", "lobby.show_all", button=True, priority=True)
    ]

    def __init__(
        self,
        title: str,
        presets: Sequence[Preset],
        words: Words,
        recent: Sequence[str],
        wanted: str | None,
        first: tuple[str, Offer] | None = None,
    ) -> None:
        known = {preset.key: preset for preset in presets}
        rows: dict[str, tuple[str, Offer]] = {
            key: (preset.text("name", words), (preset, None)) for key, preset in known.items()
        }
        few = [rows[key] for key in shortlist(known, recent)]
        if wanted in rows and rows[wanted] not in few:
            few.insert(0, rows[wanted])
        self._all = [rows[key] for key in by_game(known)]
        current = rows[wanted][1] if wanted in rows and not first else None
        super().__init__(title, [first, *few] if first else few, current)

    def availability(self, action: str, *parameters: Any) -> bool | Phrase:
        return action != "show_all" or self._list.rows != self._all

    def action_show_all(self) -> None:
        self._list.set_rows(self._all, 0)
        self.refresh_actions()
