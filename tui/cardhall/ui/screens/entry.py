"""Entering a hand that was played elsewhere, on the felt, with the verdict as it goes."""

from collections.abc import Iterable
from datetime import datetime
from functools import partial
from typing import Any, ClassVar

from msgspec.structs import replace
from textual import events
from textual.binding import BindingType
from textual.widget import Widget
from textual.widgets import Static

from cardhall.core.entry import Choice
from cardhall.core.errors import CardhallError, quoted
from cardhall.core.game import Deal
from cardhall.core.language import Phrase
from cardhall.core.record import HandRecord
from cardhall.protocol import messages as to
from cardhall.protocol.snapshots import static_snapshot
from cardhall.settings.numbers import read_whole
from cardhall.settings.presets import Preset
from cardhall.ui import navigation as nav
from cardhall.ui.available_actions import (
    ActionBinding,
    AvailableAction,
    HasActions,
    as_latin,
    rebindable,
)
from cardhall.ui.background import in_background
from cardhall.ui.drawing.blocks import Block, paragraph
from cardhall.ui.drawing.fitted import styled
from cardhall.ui.drawing.look import key_label
from cardhall.ui.game_ui import game_ui
from cardhall.ui.screens.page import Page
from cardhall.ui.screens.verdicts import verdict_in_words
from cardhall.ui.stylesheets import stylesheet
from cardhall.ui.widgets.buttons import Buttons
from cardhall.ui.widgets.dialogs import Ask
from cardhall.ui.widgets.felt import Caption
from cardhall.ui.widgets.pad import Pad, PadKey


class EntryScreen(Page):
    DEFAULT_CSS = stylesheet(__file__)
    BINDINGS: ClassVar[list[BindingType]] = [
        rebindable("take_back", button=True),
        rebindable("entry_bet", button=True),
        ActionBinding("enter", "save", "study.save", button=True),
    ]

    place = "entry"

    def __init__(self, preset: Preset) -> None:
        super().__init__()
        self._preset, self._game = preset, preset.game
        self.felt = game_ui(self._game.name).felt()
        self.felt.can_focus = False
        self._question, self._pad = Static(id="question"), Pad()
        limits = self._game.limits(preset.rules)
        bets = [limits.min] if limits else [0] * self._game.seats(preset.rules)[0]
        self._deal = Deal(preset.rules, (), bets, remembered=True)
        self._chosen: list[str] = []
        self._entries = [self._game.entry(self._deal)]
        self._prompt = self._entries[0].prompt()
        self._verdict: Caption | None = None

    def body(self) -> Iterable[Widget]:
        yield from (self.felt, self._question, self._pad)
        yield Buttons().data_bind(HasActions.available_actions)

    def relabel(self) -> None:
        words, prompt = self.look.words, self._prompt
        self.title = words("study.entry_title", table=self._preset.text("name", words))
        self.felt.snapshot = static_snapshot(self._deal.rules, prompt.view, [prompt.seat])
        self.felt.caption = self._verdict
        self.set_class(self.look.large and not self.look.short, "-tall")
        self._question.update(styled(words(prompt.question or "study.whole")))
        self._pad.keys = tuple(PadKey(each.name, self._label(each)) for each in prompt.choices)
        self.refresh_actions()

    def help_blocks(self) -> list[Block]:
        return [paragraph("study.help.entry")]

    def leave_warning(self) -> str | None:
        return self.look.words("study.unsaved") if self._prompt.moves or self._whole else None

    def availability(self, action: str, *parameters: Any) -> bool | Phrase:
        return {
            "take_back": bool(self._chosen) or Phrase("study.nothing_entered"),
            "entry_bet": self._game.limits(self._deal.rules) is not None,
            "save": self._whole or Phrase("study.not_whole"),
        }.get(action, super().availability(action))

    def describe(self, action: AvailableAction) -> AvailableAction:
        if action.name == "entry_bet":
            return replace(action, label=Phrase("study.bet", bet=self._deal.bets[0]))
        return action

    def on_mount(self) -> None:
        # The first review of some rules works out their odds, while the cards are being typed.
        edge = partial(self._game.edge, self._deal.rules)
        in_background(self, "edge", partial(self.session.in_bulk, edge))

    def on_key(self, event: events.Key) -> None:
        key = as_latin(event.character or "").strip() if event.is_printable else ""
        for choice in self._prompt.choices:
            if (key or event.key) in self._keys(choice):
                event.stop().prevent_default()
                self._choose(choice.name)
                return

    def on_pad_pressed(self, message: Pad.Pressed) -> None:
        if any(choice.name == message.value for choice in self._prompt.choices):
            self._choose(message.value)

    def action_take_back(self) -> None:
        del self._chosen[-1], self._entries[-1]
        self._show()

    def action_entry_bet(self) -> None:
        def read(text: str) -> None:
            try:
                deal = replace(self._deal, bets=[read_whole(text)])
            except ValueError:
                raise CardhallError(Phrase("study.bad_bet", found=quoted(text))) from None
            entries = [self._game.entry(deal)]
            for choice in self._chosen:
                entries.append(entries[-1].after(choice))
            entries[-1].prompt()
            self._deal, self._entries = deal, entries
            self._show(again=True)

        words = self.look.words
        question = Ask(words("actions.entry_bet"), words("study.ask_bet"), read, "", 12)
        question.open(self)

    async def action_save(self) -> None:
        """The form is left empty for the next hand, under the replay of this one."""
        if self._whole:
            record = replace(self._record, time=datetime.now().astimezone())
            result = await self.session.hall.ask(to.AddHand(record))
            del self._chosen[:], self._entries[1:]
            self._show()
            self.request(nav.OpenStoredHand(result))

    @property
    def _whole(self) -> bool:
        return self._prompt.question is None

    @property
    def _record(self) -> HandRecord:
        prompt = self._prompt
        deal = replace(self._deal, cards=prompt.cards)
        return HandRecord(self._preset.key, deal, list(prompt.moves), seat=prompt.seat)

    def _keys(self, choice: Choice) -> list[str]:
        own = self.look.preferences.keys_for(choice.action) if choice.action else ()
        return [*own, *choice.keys.split()]

    def _label(self, choice: Choice) -> str:
        if isinstance(choice.label, str):
            return choice.label
        key, text = key_label(self._keys(choice)[0]), self.look.words(choice.label)
        return text if self.look.large or (key.isdigit() and key in text) else f"{key} {text}"

    def _choose(self, choice: str) -> None:
        try:
            entry = self._entries[-1].after(choice)
            entry.prompt()
        except CardhallError as error:
            self.app.tell(error.say(self.look.words.sentence), warning=True)
            return
        self.app.clear_notifications()
        self._chosen.append(choice)
        self._entries.append(entry)
        self._show()

    def _show(self, *, again: bool = False) -> None:
        before, self._prompt = self._prompt, self._entries[-1].prompt()
        moves = self._prompt.moves
        if again or moves != before.moves or self._whole or before.question is None:
            self.workers.cancel_group(self, "review")
            self._verdict = self._verdict if len(moves) >= len(before.moves) else None
            if moves:
                in_background(self, "review", partial(self._review, self._record, self._whole))
        self.relabel()

    async def _review(self, record: HandRecord, whole: bool) -> None:
        """Of the latest move; and at the end, of the costliest mistake."""
        standard = self.session.archive.standard
        review = await self.session.in_bulk(partial(record.review, record.seat, standard))
        mistakes, words = review.mistakes, self.look.words
        worst = max(mistakes, key=lambda each: each.cost * each.worth, default=None)
        if whole and len(review.verdicts) > 1 and not worst:
            self._verdict = Caption(words("study.no_mistake"))
        elif review.verdicts:
            verdict = worst if whole and worst else review.verdicts[-1]
            move, wrong = record.moves[verdict.index], verdict in mistakes
            said = verdict_in_words(record.game, move, verdict, wrong, standard)
            self._verdict = Caption(words(said), warning=wrong)
        self.relabel()
