"""Dou Dizhu, live: bidding, choosing cards, hints, and what is called out at the table."""

import asyncio
from collections.abc import Iterable
from functools import partial
from typing import Any, ClassVar

from msgspec.structs import replace
from textual.binding import Binding, BindingType

from cardhall.cards import Card
from cardhall.doudizhu.advice import Hint, expert_trouble, hints
from cardhall.doudizhu.bidding import ANSWERS, BIDS, CALLS, DOUBLES, GRABS, OPENS
from cardhall.doudizhu.game import GAME
from cardhall.doudizhu.legality import kind_name
from cardhall.doudizhu.plays import PASS, Kind
from cardhall.doudizhu.rules import DouDizhuRules
from cardhall.doudizhu.spelling import briefly
from cardhall.doudizhu.view import DouDizhuView
from cardhall.hall.client import TableClient
from cardhall.hall.commands import MakeMove
from cardhall.hall.snapshots import HandState, Status
from cardhall.language import Phrase
from cardhall.ui.background import in_background
from cardhall.ui.doudizhu.felt import DouDizhuFelt
from cardhall.ui.doudizhu.selection import RANK_KEYS, Selection
from cardhall.ui.offers import Offer, OfferBinding, rebindable
from cardhall.ui.widgets.felt import Caption, name_of
from cardhall.ui.widgets.table_pane import TablePane

HINTS_SHOWN = 3
_DECISION: dict[str, Any] = {"button": True, "decides": True}


class DouDizhuPane(TablePane[DouDizhuRules, DouDizhuView]):
    # Twenty cards want all of an 80-column screen.
    SIDE_FROM = 100
    BINDINGS: ClassVar[list[BindingType]] = [
        # Playing shares a key with dealing, and Textual would not inherit that key's bindings.
        *TablePane.BINDINGS,
        *(
            OfferBinding(str(n), f"move('bid {n}')", "doudizhu.said.bid", **_DECISION)
            for n in (1, 2, 3)
        ),
        rebindable("pass", "move('bid 0')", "doudizhu.said.no_bid", **_DECISION),
        Binding("0", "move('bid 0')", show=False),
        *(
            rebindable(name, f"move('{move}')", briefly(move).key, **_DECISION)
            for no, yes in (CALLS, GRABS, DOUBLES, OPENS)
            for name, move in (("call", yes), ("pass", no))
        ),
        rebindable("deal", "play", "doudizhu_ui.play", **_DECISION),
        rebindable("pass", f"move('{PASS}')", **_DECISION),
        rebindable("hint", button=True),
        rebindable("clear", button=True),
        rebindable("tracker"),
        *(Binding(key, f"add_rank('{rank}')", show=False) for key, rank in RANK_KEYS.items()),
        Binding("left", "cursor(-1)", show=False),
        Binding("right", "cursor(1)", show=False),
        Binding("space,up,down", "raise_card", show=False),
        Binding("backspace", "undo", show=False),
    ]

    felt: DouDizhuFelt

    def __init__(self, client: TableClient[DouDizhuRules, DouDizhuView]) -> None:
        super().__init__(client, DouDizhuFelt())
        self.selection = Selection()
        self._hints: tuple[DouDizhuView, list[Hint]] | None = None
        self._hinted = -1
        self._tracker: bool | None = None

    def pause(self, before: DouDizhuView | None, hand: HandState[DouDizhuView]) -> int:
        preferences, step = self.look.preferences, hand.step
        if step.kind == "card" and not preferences.display.reduced_motion:
            return preferences.pace.doudizhu_deal_ms
        return preferences.pace.bot_ms * (step.kind == "move" and hand.is_bot(step.seat))

    def availability(self, action: str, *parameters: Any) -> bool | Phrase:
        now = self.snapshot
        if action in self.ACTIONS:
            return super().availability(action)
        if (view := now.view) is None or view.seat is None or not now.in_play:
            return False
        bidding = view.phase != "playing"
        if action == "move":
            move = parameters[0]
            asked = move in view.question if move in ANSWERS else not bidding
            return asked and (now.no_move or view.refusal(move) or True)
        if action == "hint":
            return now.no_advice or now.no_move or True
        if action == "play" and not bidding:
            stuck = Phrase("doudizhu_ui.cannot_beat", key=self.look.key("pass"))
            return now.no_move or view.can_beat or stuck
        return not bidding

    def describe(self, offer: Offer) -> Offer:
        bid = offer.label.key == "doudizhu.said.bid"
        return replace(offer, label=GAME.describe(BIDS[int(offer.key)])) if bid else offer

    def other_offers(self) -> Iterable[Offer]:
        if self.availability("add_rank"):
            yield Offer("3…A", Phrase("doudizhu_ui.type_ranks"))

    def prompt(self) -> Caption | None:
        now, words = self.snapshot, self.look.words
        if (view := now.view) and view.phase == "over" and view.landlord is None:
            passed = "doudizhu.summary.all_passed" if now.practice else "doudizhu_ui.all_passed"
            return Caption(words(passed))
        if (usual := super().prompt()) or view is None or not now.in_play:
            return usual
        moving = now.status is Status.MOVING
        if self._hints and self._hints[0] == view and moving and self._hinted >= 0:
            return Caption(self._hints_in_words(self._hints[1]))
        calls = self._calls(view)
        said = [*calls, self._your_turn(view)] if moving else calls
        return Caption("  ".join(map(words, said)), warning=bool(calls)) if said else None

    def update_display(self) -> None:
        view, selection, felt = self.snapshot.view, self.selection, self.felt
        selection.follow(view.hand if view and view.phase != "over" else ())
        felt.chosen, felt.cursor = tuple(selection.cards), selection.cursor
        usual = self.look.preferences.aids.tracker
        felt.tracker = usual if self._tracker is None else self._tracker
        super().update_display()

    def on_mount(self) -> None:
        in_background(self, "expert", self._check_expert)

    def on_dou_dizhu_felt_swept(self, message: DouDizhuFelt.Swept) -> None:
        self.selection.sweep(message.first, message.last, starting=message.starting)
        self._chose()

    def action_add_rank(self, rank: str) -> None:
        if not self.selection.add_rank(rank):
            self.explain(Phrase("doudizhu_ui.no_such_card", rank=Card(rank).label))
        self._chose()

    def action_cursor(self, step: int) -> None:
        self.selection.move_cursor(step)
        self._chose()

    def action_raise_card(self) -> None:
        if cursor := self.selection.cursor:
            self.selection.sweep(cursor, cursor)
        else:
            self.selection.move_cursor(1)
        self._chose()

    def action_undo(self) -> None:
        del self.selection.cards[-1:]
        self._chose()

    def action_clear(self) -> None:
        self.selection.choose("")
        self._chose()

    async def action_play(self) -> None:
        # A play names only ranks, so the very cards that were raised may still be in the hand.
        if await self.send(MakeMove(self.selection.ranks)):
            self.action_clear()

    def action_tracker(self) -> None:
        self._tracker = not self.felt.tracker
        self.update_display()

    def action_hint(self) -> None:
        view = self.snapshot.view
        if view and not (self._hints and self._hints[0] == view):
            in_background(self, "hint", partial(self._consult, view))
        elif self._hints:
            options = self._hints[1]
            self._hinted = (self._hinted + 1) % len(options)
            move = options[self._hinted].move
            self.selection.choose("" if move == PASS or move in ANSWERS else move)
            self.update_display()

    def _chose(self) -> None:
        """The player's own choice replaces any hint."""
        self._hinted = -1
        self.update_display()

    def _your_turn(self, view: DouDizhuView) -> Phrase:
        if view.question:
            return Phrase(f"doudizhu_ui.ask.{view.question[1].partition(' ')[0]}")
        if not view.can_beat:
            return Phrase("doudizhu_ui.cannot_beat", key=self.look.key("pass"))
        if view.to_beat is None or view.to_beat.play is None:
            return Phrase("doudizhu_ui.your_lead")
        name = self._seat_name(view.to_beat.seat)
        return Phrase("doudizhu_ui.your_turn", name=name, kind=kind_name(view.to_beat.play))

    def _seat_name(self, seat: int) -> str:
        return name_of(self.snapshot.hand, seat, self.look.words)

    def _calls(self, view: DouDizhuView) -> list[Phrase]:
        """What the last round of turns calls for: a bomb, or a hand nearly empty."""
        calls = []
        for turn in view.history[-3:]:
            name = self._seat_name(turn.seat)
            if turn.play and turn.play.kind in (Kind.BOMB, Kind.ROCKET):
                calls.append(Phrase(f"doudizhu_ui.call.{turn.play.kind}", name=name))
            if turn.play and view.counts[turn.seat] <= 2:
                calls.append(
                    Phrase("doudizhu_ui.call.last", name=name, count=view.counts[turn.seat])
                )
        return calls[-2:]

    async def _consult(self, view: DouDizhuView) -> None:
        options = await asyncio.to_thread(hints, view)
        if view == self.snapshot.view and options:
            self._hints, self._hinted = (view, options), -1
            self.action_hint()

    def _hints_in_words(self, options: list[Hint]) -> str:
        words = self.look.words
        shown = 1 if options[0].chance is None else HINTS_SHOWN if self.size.width >= 60 else 2
        start = self._hinted // shown * shown
        parts = []
        for place, (move, chance) in enumerate(options[start : start + shown], start):
            name = words(GAME.describe(move)) if move == PASS or chance is None else move
            estimate = "" if chance is None else f" ({chance:.0%})"
            parts.append(f"{'▸' * (place == self._hinted)}{name}{estimate}")
        key = "doudizhu_ui.hint" if options[0].chance is None else "doudizhu_ui.hint_chances"
        return words(key, plays=" · ".join(parts))

    async def _check_expert(self) -> None:
        if trouble := await asyncio.to_thread(expert_trouble):
            self.explain(trouble)
