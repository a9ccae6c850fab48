"""Dou Dizhu, live: bidding, choosing cards, hints, and what is called out at the table."""

import asyncio
from collections.abc import Callable
from functools import partial

from cardhall.cards import Card
from cardhall.doudizhu.advice import Hint, expert_trouble, hints
from cardhall.doudizhu.game import GAME
from cardhall.doudizhu.legality import BIDS, kind_name
from cardhall.doudizhu.plays import PASS, Kind
from cardhall.doudizhu.view import View
from cardhall.game import Event
from cardhall.hall.people import Player
from cardhall.hall.table import Table
from cardhall.language import Phrase
from cardhall.money import spell_change
from cardhall.ui.background import in_background
from cardhall.ui.doudizhu.felt import DouDizhuFelt
from cardhall.ui.doudizhu.selection import RANK_KEYS, Selection
from cardhall.ui.offers import Offer, hint, offer
from cardhall.ui.widgets.bankroll import Standing
from cardhall.ui.widgets.felt import Notice
from cardhall.ui.widgets.pane import Pane

HINTS_SHOWN = 3


class DouDizhuPane(Pane):
    # Twenty cards want all of an 80-column screen.
    SIDE_FROM = 100

    view: View | None
    felt: DouDizhuFelt

    def __init__(self, table: Table, player: Player) -> None:
        super().__init__(table, player, DouDizhuFelt())
        self.selection = Selection()
        self._hints: tuple[View, list[Hint]] | None = None
        self._hinted = -1
        self._tracker: bool | None = None
        self._dealt_again = 0

    @property
    def with_others(self) -> bool:
        """Other people are playing, so nobody gets the coach's help."""
        play = self.pacer.play
        return play is not None and sum(not seat.level for seat in play.seats) > 1

    def pause(self, event: Event | None) -> float:
        preferences = self.look.preferences
        if event is None:
            return preferences.pace.result_ms / 1000
        if event.kind == "card" and not preferences.display.reduced_motion:
            return preferences.pace.doudizhu_deal_ms / 1000
        return (
            preferences.pace.bot_ms / 1000
            if event.kind == "move" and self.is_bot(event.seat)
            else 0
        )

    def offers(self) -> list[Offer]:
        view = self.view
        if self.between_hands or view is None or view.seat is None:
            return (
                [self.deal_offer(self.ready)]
                if self.between_hands and self.seated and not self.practice
                else []
            )
        waiting = None if self.my_turn else Phrase("hall.not_your_turn")

        def decision(action: str, label: Phrase, move: str, *keys: str) -> Offer:
            refusal = waiting or view.refusal(move)
            return Offer(
                action,
                label,
                partial(self.move, move),
                refusal,
                button=True,
                decides=True,
                fixed_keys=keys,
            )

        no_hint = Phrase("landlord.no_hints") if self.with_others else waiting
        ask = Offer("hint", Phrase("actions.hint"), self._hint, no_hint, button=True)
        if view.landlord is None:
            passes = (*self.look.preferences.keys_for("pass"), "0")
            bids = [
                decision("bid", GAME.describe(move), move, str(bid))
                for bid, move in enumerate(BIDS)
                if bid
            ]
            return [*bids, decision("pass", GAME.describe(BIDS[0]), BIDS[0], *passes), ask]
        stuck = Phrase("landlord.cannot_beat", key=self.look.key("pass"))
        no_play = waiting or (None if view.can_beat else stuck)
        return [
            Offer("deal", Phrase("landlord.play"), self._play, no_play, button=True, decides=True),
            decision("pass", Phrase("actions.pass"), PASS),
            ask,
            offer("clear", partial(self._change, partial(self.selection.choose, "")), button=True),
            hint("3…A", "landlord.type_ranks"),
            offer("tracker", self._toggle_tracker),
        ]

    def prompt(self) -> Notice | None:
        view, words = self.view, self.look.words
        if self.waiting_for_others:
            return Notice(words("table.waiting_for_others"))
        if view is None:
            return (
                Notice(words("table.first_deal", key=self.look.key("deal")))
                if self.seated
                else None
            )
        if view.phase == "over":
            passed = "doudizhu.summary.all_passed" if self.practice else "landlord.all_passed"
            return None if view.landlord is not None else Notice(words(passed))
        if self._hints and self._hints[0] == view and self.my_turn and self._hinted >= 0:
            return Notice(self._hints_in_words(self._hints[1]))
        calls = self._calls(view)
        said = [words(call) for call in calls]
        if self.my_turn and view.phase == "bidding":
            said.append(words("landlord.your_bid"))
        elif self.my_turn and not view.can_beat:
            said.append(words("landlord.cannot_beat", key=self.look.key("pass")))
        elif self.my_turn and view.to_beat is None:
            said.append(words("landlord.your_lead"))
        elif self.my_turn and view.to_beat and view.to_beat.play:
            name = self.felt.name_of(view.to_beat.seat, view.seat)
            said.append(words("landlord.your_turn", name=name, kind=kind_name(view.to_beat.play)))
        return Notice("  ".join(said), warning=bool(calls)) if said else None

    def standing(self) -> Standing:
        rounds = self.look.words("table.rounds", count=self.nets.rounds)
        return self.nets.standing("table.score", spell_change(self.purse.balance), rounds)

    def show_own(self) -> None:
        view, selection, felt, play = self.view, self.selection, self.felt, self.pacer.play
        selection.follow(view.hand if view and view.phase != "over" else ())
        felt.chosen, felt.cursor = tuple(selection.cards), selection.cursor
        felt.tracker = (
            self.look.preferences.aids.tracker if self._tracker is None else self._tracker
        )
        all_passed = view is not None and view.phase == "over" and view.landlord is None
        if play and all_passed and not self.pacer.busy and self._dealt_again != play.number:
            self._dealt_again = play.number
            if view and view.seat is not None and not self.practice:
                self.call_later(self.ready)

    def read_key(self, key: str) -> bool:
        selection = self.selection
        if not selection.hand or self.view is None or self.view.landlord is None:
            return False
        if key in RANK_KEYS:
            if not selection.add_rank(RANK_KEYS[key]):
                lacking = self.look.words("landlord.no_such_card", rank=Card(RANK_KEYS[key]).label)
                self.remark = Notice(lacking, warning=True)
        elif key in ("left", "right"):
            selection.move_cursor(-1 if key == "left" else 1)
        elif key in ("space", "up", "down"):
            if cursor := selection.cursor:
                selection.sweep(cursor, cursor)
            else:
                selection.move_cursor(1)
        elif key == "backspace":
            selection.cards = selection.cards[:-1]
        else:
            return False
        self._change(tuple)
        return True

    def on_mount(self) -> None:
        in_background(self, "expert", self._check_expert)

    def on_dou_dizhu_felt_swept(self, message: DouDizhuFelt.Swept) -> None:
        self._change(
            partial(self.selection.sweep, message.first, message.last, starting=message.starting)
        )

    def _change(self, change: Callable[[], object]) -> None:
        """The player's own choice replaces any hint."""
        change()
        self._hinted = -1
        self.show()

    def _play(self) -> None:
        # A play names only ranks, so the very cards that were raised may still be in the hand.
        if self.move(self.selection.ranks):
            self._change(partial(self.selection.choose, ""))

    def _toggle_tracker(self) -> None:
        self._tracker = not self.felt.tracker
        self.show()

    def _calls(self, view: View) -> list[Phrase]:
        """What the last round of turns calls for: a bomb, or a hand nearly empty."""
        calls = []
        for turn in view.history[-3:]:
            name = self.felt.name_of(turn.seat, view.seat)
            if turn.play and turn.play.kind in (Kind.BOMB, Kind.ROCKET):
                calls.append(Phrase(f"landlord.call.{turn.play.kind}", name=name))
            if turn.play and view.counts[turn.seat] <= 2:
                calls.append(Phrase("landlord.call.last", name=name, count=view.counts[turn.seat]))
        return calls[-2:]

    def _hint(self) -> None:
        if self.view and not (self._hints and self._hints[0] == self.view):
            in_background(self, "hint", partial(self._consult, self.view))
        elif self._hints:
            options = self._hints[1]
            self._hinted = (self._hinted + 1) % len(options)
            move = options[self._hinted].move
            self.selection.choose("" if move == PASS or move in BIDS else move)
            self.show()

    async def _consult(self, view: View) -> None:
        options = await asyncio.to_thread(hints, view)
        if view == self.view and options:
            self._hints, self._hinted = (view, options), -1
            self._hint()

    def _hints_in_words(self, options: list[Hint]) -> str:
        words = self.look.words
        shown = 1 if options[0].chance is None else HINTS_SHOWN if self.size.width >= 60 else 2
        start = self._hinted // shown * shown
        parts = []
        for place, (move, chance) in enumerate(options[start : start + shown], start):
            name = words(GAME.describe(move)) if move == PASS or chance is None else move
            estimate = "" if chance is None else f" ({chance:.0%})"
            parts.append(f"{'▸' * (place == self._hinted)}{name}{estimate}")
        key = "landlord.hint" if options[0].chance is None else "landlord.hint_chances"
        return words(key, plays=" · ".join(parts))

    async def _check_expert(self) -> None:
        if trouble := await asyncio.to_thread(expert_trouble):
            self.remark = Notice(self.look.words(trouble), warning=True)
            self.show()
