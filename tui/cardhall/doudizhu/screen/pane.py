"""Dou Dizhu, live: bidding, choosing cards, hints, and what is called out at the table."""

import asyncio
from collections.abc import Iterable
from functools import partial
from typing import Any, ClassVar

from msgspec.structs import replace
from textual import events
from textual.binding import Binding, BindingType
from textual.widget import Widget

from cardhall.core.language import Phrase
from cardhall.doudizhu.advice import Hint, expert_trouble, hints
from cardhall.doudizhu.engine.bidding import ANSWERS, BIDS, CALLS, DOUBLES, GRABS, OPENS
from cardhall.doudizhu.engine.legality import kind_name
from cardhall.doudizhu.engine.plays import PASS
from cardhall.doudizhu.engine.rules import DouDizhuRules
from cardhall.doudizhu.engine.spelling import briefly, play_in
from cardhall.doudizhu.engine.view import DouDizhuView
from cardhall.doudizhu.screen.choosing import CHOOSING, ChoosesCards
from cardhall.doudizhu.screen.felt import DouDizhuFelt
from cardhall.doudizhu.screen.hand import arranged
from cardhall.doudizhu.screen.play_log import PlayLog, play_blocks
from cardhall.doudizhu.screen.selection import RANK_KEYS
from cardhall.doudizhu.screen.situation import Situation, starting_from
from cardhall.protocol.client import TableClient
from cardhall.protocol.commands import Autoplay, MakeMove
from cardhall.protocol.snapshots import HandState, Status
from cardhall.ui import navigation as nav
from cardhall.ui.available_actions import ActionBinding, AvailableAction, rebindable
from cardhall.ui.background import in_background
from cardhall.ui.widgets.felt import Caption, name_of
from cardhall.ui.widgets.table_pane import SNAPSHOT, TablePane

HINTS_SHOWN = 3
# Of a bot's pause: how long a play that cannot be beaten stands before the table passes.
BEAT = 0.6
_DECISION: dict[str, Any] = {"button": True, "decides": True}


class DouDizhuPane(TablePane[DouDizhuRules, DouDizhuView], ChoosesCards):
    # Twenty cards want all of an 80-column screen.
    SIDE_FROM = 100
    BINDINGS: ClassVar[list[BindingType]] = [
        # Playing shares a key with dealing, and Textual would not inherit that key's bindings.
        *TablePane.BINDINGS,
        *(
            ActionBinding(str(n), f"move('bid {n}')", "doudizhu.said.bid", **_DECISION)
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
        rebindable("deal", "take_hint", "doudizhu_ui.take_hint", decides=True),
        rebindable("pass", f"move('{PASS}')", **_DECISION),
        rebindable("hint", button=True),
        rebindable("clear", button=True),
        rebindable("read_as", button=True),
        rebindable("review", button=True),
        rebindable("tracker"),
        rebindable("plays"),
        rebindable("hand_over"),
        rebindable("sort"),
        *CHOOSING,
    ]

    felt: DouDizhuFelt

    def __init__(self, client: TableClient[DouDizhuRules, DouDizhuView]) -> None:
        super().__init__(client, DouDizhuFelt())
        self._hints: tuple[DouDizhuView, list[Hint]] | None = None
        self._offered: list[Hint] = []
        """The hints in the order in which they are shown."""
        self._hinted = -1

    def side_widgets(self) -> Iterable[Widget]:
        yield PlayLog().data_bind(SNAPSHOT)

    def pause(self, before: DouDizhuView | None, hand: HandState[DouDizhuView]) -> int:
        preferences, step = self.look.preferences, hand.step
        if step.kind == "card" and not preferences.display.reduced_motion:
            return preferences.pace.doudizhu_deal_ms
        if before and before.must_pass and self.snapshot.status is not Status.MOVING:
            return round(preferences.pace.bot_ms * BEAT)
        return preferences.pace.bot_ms * (step.kind == "move" and hand.is_bot(step.seat))

    def occasion(self, before: DouDizhuView | None, view: DouDizhuView) -> Phrase | None:
        if view.stake.spring and not (before and before.stake.spring):
            return Phrase(f"doudizhu_ui.celebration.{view.stake.spring_name}")
        played = view.history[len(before.history) if before else 0 :]
        kinds = [turn.play.kind for turn in played if turn.play and turn.play.explosive]
        return Phrase(f"doudizhu_ui.celebration.{kinds[-1]}") if kinds else None

    def availability(self, action: str, *parameters: Any) -> bool | Phrase:
        now = self.snapshot
        if action in self.ACTIONS:
            return super().availability(action)
        if (view := now.view) is None:
            return False
        if action == "plays":
            return view.landlord is not None
        if action == "review":
            return self._result_to_review() is not None
        if now.daily and action in ("tracker", "hand_over"):
            return Phrase("daily.no_aids")
        if action in ("tracker", "sort"):
            return now.in_play
        if view.seat is None or not now.in_play:
            return False
        if action == "hand_over":
            return True
        if now.autoplay:
            return False
        playing = view.phase == "playing"
        if action == "move":
            move = parameters[0]
            asked = move in view.question if move in ANSWERS else playing
            asked &= move not in OPENS or view.landlord == view.seat
            return asked and (now.no_move or view.refusal(move) or True)
        if action == "hint":
            return now.no_advice or now.no_move or True
        if action == "take_hint":
            return not playing and self._hint_on_show() is not None
        if action == "read_as":
            others = any(reading != self.selection.play for reading in self.selection.readings)
            return playing and bool(view.wild) and (others or Phrase("doudizhu_ui.one_reading"))
        if action == "play" and playing:
            return now.no_move or view.can_beat or self._cannot_beat()
        if action == "clear":
            return playing or bool(self.selection.cards)
        return playing if action == "play" else view.landlord is not None

    def describe(self, action: AvailableAction) -> AvailableAction:
        if action.name == "hand_over" and self.snapshot.autoplay:
            return replace(action, label=Phrase("doudizhu_ui.take_back"), button=True)
        bid = action.label.key == "doudizhu.said.bid"
        return replace(action, label=briefly(BIDS[int(action.key)])) if bid else action

    def other_actions(self) -> Iterable[AvailableAction]:
        if self.availability("clear"):
            yield AvailableAction("3…A", Phrase("doudizhu_ui.type_ranks"))

    def prompt(self) -> Caption | None:
        now, words = self.snapshot, self.look.words
        if (view := now.view) and view.phase == "over" and view.landlord is None:
            passed = "doudizhu.summary.all_passed" if now.practice else "doudizhu_ui.all_passed"
            return Caption(words.sentence(passed))
        if now.status is Status.READY and now.company is None:
            return None
        if (usual := super().prompt()) or view is None or not now.in_play:
            return usual
        moving = now.status is Status.MOVING
        if moving and (hinted := self._hint_on_show()):
            return Caption(self._hints_in_words(hinted))
        calls = self._calls(view)
        said = [*calls]
        if now.autoplay:
            said += (
                [] if calls else [Phrase("doudizhu_ui.autoplay", key=self.look.key("hand_over"))]
            )
        elif moving or (view.must_pass and self.look.preferences.aids.auto_pass):
            said.append(self._your_turn(view))
        return Caption("  ".join(map(words, said)), warning=bool(calls)) if said else None

    def update_display(self) -> None:
        view, felt = self.snapshot.view, self.felt
        if view and view.phase != "over":
            self.selection.follow(arranged(view.hand, self.look, view.wild), _situation(view))
        else:
            self.selection.follow((), Situation())
        felt.show(self.selection)
        felt.tracker = self.look.preferences.aids.tracker and not self.snapshot.daily
        super().update_display()

    def chose(self) -> None:
        """The player's own choice replaces any hint."""
        self.workers.cancel_group(self, "hint")
        self._hinted = -1
        self._show_choice()

    def on_key(self, event: events.Key) -> None:
        """A rank that is typed before there is a landlord is lost, unless it is a bid."""
        bids = event.key in "0123" and self.snapshot.status is Status.MOVING
        if event.key in RANK_KEYS and not (bids or self.availability("add_rank")):
            self.selection.interrupt()

    def on_mount(self) -> None:
        in_background(self, "expert", self._check_expert)

    async def action_play(self) -> None:
        """A hint to pass raises no card, and is taken in the same way as any other."""
        hinted = self._hint_on_show()
        passes = hinted is not None and hinted[self._hinted].move == PASS
        move = PASS if passes else self.move_to_play()
        if move is not None and await self.send(MakeMove(move)):
            self.action_clear()

    async def action_take_hint(self) -> None:
        if hinted := self._hint_on_show():
            await self.send(MakeMove(hinted[self._hinted].move))

    async def action_hand_over(self) -> None:
        if await self.send(Autoplay(not self.snapshot.autoplay)):
            self.action_clear()

    def action_tracker(self) -> None:
        aids = self.look.preferences.aids
        self.post_message(nav.ChangeSettings({"aids.tracker": not aids.tracker}))

    def action_sort(self) -> None:
        aids = self.look.preferences.aids
        self.post_message(nav.ChangeSettings({"aids.high_first": not aids.high_first}))

    def action_plays(self) -> None:
        if hand := self.snapshot.hand:
            self.post_message(
                nav.OpenReader(Phrase("doudizhu_ui.actions.plays"), play_blocks(hand))
            )

    def action_review(self) -> None:
        self.post_message(nav.OpenStoredHand(self._result_to_review()))

    def action_hint(self) -> None:
        view = self.snapshot.view
        if view and not (self._hints and self._hints[0] == view):
            self.selection.doubt()
            in_background(self, "hint", partial(self._consult, view))
        elif view and self._hints:
            if self._hinted < 0:
                raised = self.selection.ranks if view.phase == "playing" else ""
                self._offered = starting_from(raised, self._hints[1], partial(_spent, view.wild))
            self._hinted = (self._hinted + 1) % len(self._offered)
            self.selection.choose(play_in(self._offered[self._hinted].move, view.wild))
            self._show_choice()

    def action_read_as(self) -> None:
        self.selection.next_reading()
        self.chose()

    def _show_choice(self) -> None:
        self.update_display()
        self.refresh_actions()

    def _hint_on_show(self) -> list[Hint] | None:
        showing = self._hints and self._hints[0] == self.snapshot.view and self._hinted >= 0
        return self._offered if showing else None

    def _result_to_review(self) -> int | None:
        """The history's id of the game whose result is on show."""
        hand, latest = self.snapshot.hand, self.snapshot.tally.latest
        played = hand and hand.over and hand.view.history
        return (
            latest[0].history_id
            if hand and played and latest and latest[0].number == hand.number
            else None
        )

    def _cannot_beat(self) -> Phrase:
        if self.look.preferences.aids.auto_pass:
            return Phrase("doudizhu_ui.passing")
        return Phrase("doudizhu_ui.cannot_beat", key=self.look.key("pass"))

    def _your_turn(self, view: DouDizhuView) -> Phrase:
        if view.question:
            return Phrase(f"doudizhu_ui.ask.{view.question[1].partition(' ')[0]}")
        if not view.can_beat:
            return self._cannot_beat()
        if view.to_beat is None or view.to_beat.play is None:
            return Phrase("doudizhu_ui.your_lead")
        name = self._seat_name(view.to_beat.seat)
        key = "your_turn" if view.landlord in (view.seat, view.to_beat.seat) else "after_partner"
        return Phrase(f"doudizhu_ui.{key}", name=name, kind=kind_name(view.to_beat.play))

    def _seat_name(self, seat: int) -> str:
        return name_of(self.snapshot.hand, seat, self.look.words)

    def _calls(self, view: DouDizhuView) -> list[Phrase]:
        """What the last round of turns calls for: a bomb, or a hand nearly empty."""
        calls = []
        for turn in view.history[-3:]:
            name = self._seat_name(turn.seat)
            if turn.play and turn.play.explosive:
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
            name = words(briefly(move))
            if chance == 1:
                name = words("doudizhu_ui.hint_certain", play=name)
            elif chance is not None:
                percent = f"{min(max(chance, 0.01), 0.99):.0%}"
                name = words("doudizhu_ui.hint_estimate", play=name, chance=percent)
            parts.append("▸" * (shown > 1 and place == self._hinted) + name)
        key = "doudizhu_ui.hint" if options[0].chance is None else "doudizhu_ui.hint_chances"
        return words(key, plays=" · ".join(parts))

    async def _check_expert(self) -> None:
        if trouble := await asyncio.to_thread(expert_trouble):
            self.explain(trouble)


def _situation(view: DouDizhuView) -> Situation:
    to_beat = view.to_beat.play if view.to_beat and view.turn == view.seat else None
    return Situation(to_beat, view.wild, view.rules.plays.four_with_two, len(view.history))


def _spent(wild: str, hint: Hint) -> str:
    play = play_in(hint.move, wild)
    return play.spent if play else ""
