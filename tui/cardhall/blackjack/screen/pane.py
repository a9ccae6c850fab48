"""Blackjack, live: betting, the moves on offer, the score and the coach."""

import asyncio
from collections.abc import Iterable
from functools import partial
from typing import Any, ClassVar, Literal

from msgspec.structs import replace
from textual import events
from textual.binding import BindingType
from textual.widget import Widget

from cardhall.blackjack.coach import advise
from cardhall.blackjack.coach.advice import Advice
from cardhall.blackjack.coach.standards import departure
from cardhall.blackjack.engine.hand import Move
from cardhall.blackjack.engine.legality import ANSWERS, Question
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.engine.summary import final_score, match_points, move_label, offer
from cardhall.blackjack.engine.view import BlackjackView
from cardhall.blackjack.preferences import Aids
from cardhall.blackjack.screen.bet_slider import BetSlider
from cardhall.blackjack.screen.coach_panel import CoachPanel, advice_in_a_line
from cardhall.blackjack.screen.count_bar import CountBar
from cardhall.blackjack.screen.table_chart import ChartedFelt
from cardhall.core.language import Phrase, named
from cardhall.core.money import chips, format_change
from cardhall.protocol.client import TableClient
from cardhall.protocol.commands import ChangeSeat, Command, PlaceWager
from cardhall.protocol.snapshots import Chips, HandState, Status
from cardhall.ui import navigation as nav
from cardhall.ui.available_actions import ActionBinding, AvailableAction, rebindable
from cardhall.ui.background import in_background
from cardhall.ui.stylesheets import stylesheet
from cardhall.ui.widgets.felt import Caption
from cardhall.ui.widgets.pending_wager import PendingWager, Place
from cardhall.ui.widgets.table_pane import SNAPSHOT, TablePane

_MOVES = {f"blackjack.move.{move}": move for move in Move}


def move_binding(move: Move) -> ActionBinding:
    name = "accept" if move in (Move.INSURE, Move.EVEN_MONEY) else move.value
    return rebindable(name, f"move('{move}')", f"blackjack.move.{move}", button=True, decides=True)


class BlackjackPane(TablePane[BlackjackRules, BlackjackView]):
    DEFAULT_CSS = stylesheet(__file__)
    BINDINGS: ClassVar[list[BindingType]] = [
        # The slider has these keys itself. Only a large look shows their buttons.
        ActionBinding("left", "step_bet(-1)", "blackjack_ui.change_bet", button=True),
        ActionBinding("right", "step_bet(1)", "blackjack_ui.change_bet", button=True),
        # Dealing comes before the moves.
        *TablePane.BINDINGS,
        *map(move_binding, (*ANSWERS[Question.PLAY], Move.INSURE, Move.EVEN_MONEY, Move.DECLINE)),
        rebindable("coach"),
        rebindable("show_chart"),
        rebindable("back", "hide_chart", listed=False),
        rebindable("next_bet", button=True),
        rebindable("add_spot", button=True),
        rebindable("drop_spot", button=True),
        rebindable("paytable"),
        rebindable("seat_left", "change_seat(-1)", listed=False),
        rebindable("seat_right", "change_seat(1)", listed=False),
    ]

    felt: ChartedFelt

    def __init__(self, client: TableClient[BlackjackRules, BlackjackView]) -> None:
        super().__init__(client, ChartedFelt())
        self.slider, self.coach, self.counter = BetSlider(), CoachPanel(), CountBar()
        self._asked: BlackjackView | None = None
        self._advice: tuple[BlackjackView, Advice] | None = None
        self._departure: Phrase | None = None
        """Why that advice is not the chart's."""
        self._laid_out_after: int | None = None
        """The hand that has been cleared from the felt, to show a wager or a seat being changed."""

    def side_widgets(self) -> Iterable[Widget]:
        yield self.coach

    def controls(self) -> Iterable[Widget]:
        yield self.counter.data_bind(SNAPSHOT)
        yield self.slider.data_bind(SNAPSHOT)

    def home(self) -> Widget:
        return self.slider if self.slider.display else self.felt

    def pause(self, before: BlackjackView | None, hand: HandState[BlackjackView]) -> int:
        preferences = self.look.preferences
        if hand.step.kind == "move":
            return 3 * preferences.pace.deal_ms * hand.is_bot(hand.step.seat)
        # The showdown is slower than the deal.
        showdown = before and len(before.dealer.cards) > 1 and None not in before.dealer.cards
        return (
            0
            if preferences.display.reduced_motion
            else preferences.pace.deal_ms * (1 + bool(showdown))
        )

    def availability(self, action: str, *parameters: Any) -> bool | Phrase:
        now = self.snapshot
        if action == "coach":
            asks = now.status is Status.MOVING and self.look.preferences.aids.coach == "on-request"
            return asks and (now.no_advice or True)
        if action == "show_chart":
            return now.no_advice or True
        if action == "hide_chart":
            return self.felt.charted
        if action == "change_seat":
            return now.status is Status.BETTING and bool(now.seating[1:])
        if action == "step_bet":
            return self.look.large and self.slider.display and now.status is Status.BETTING
        if action == "paytable":
            return bool(now.rules.offered or now.rules.payout.bonuses)
        if action in ("next_bet", "add_spot", "drop_spot"):
            return self.slider.display and now.status is Status.BETTING and self._may_change(action)
        if action != "move":
            return super().availability(action, *parameters)
        move = Move(parameters[0])
        if not (now.hand and now.in_play and now.hand.own_seats):
            return False
        if move in ANSWERS[self._question]:
            return now.no_move or now.hand.view.answers[move] or True
        return move in ANSWERS[Question.PLAY] and Phrase(
            f"blackjack.refusal.asked_{self._question}"
        )

    def describe(self, action: AvailableAction) -> AvailableAction:
        """The moves of play say why they are refused under a question, but have no button."""
        now, draft = self.snapshot, self.slider.draft
        if move := _MOVES.get(action.label.key):
            shown = ANSWERS[self._question][: 2 if now.rules.for_points else None]
            label = move_label(now.view, move) if now.view else action.label
            return replace(action, button=move in shown, label=label)
        if action.label.key == "blackjack_ui.change_bet":
            step = draft.allowed.step * (-1 if action.usual_key == "left" else 1)
            return replace(action, label=Phrase("files.reason", reason=format_change(chips(step))))
        if action.name == "show_chart" and self.felt.charted:
            return replace(
                action, label=Phrase(f"drills.{'next' if self.felt.more else 'close'}_sheet")
            )
        if action.name == "next_bet" and not (draft.spots[1:] or draft.chosen.side_bet):
            return replace(action, label=Phrase("blackjack_ui.to_side_bets"))
        # One plain bet keeps its one button.
        return (
            replace(action, button=bool(draft.places[1:])) if action.name == "add_spot" else action
        )

    def other_actions(self) -> Iterable[AvailableAction]:
        betting = self.snapshot.status in (Status.BETTING, Status.READY)
        if betting and self.slider.display and self.slider.shows == "all":
            yield AvailableAction("←→", Phrase("blackjack_ui.change_bet"))
        if self.availability("change_seat"):
            keys = self.look.key("seat_left") + self.look.key("seat_right")
            yield AvailableAction(keys, Phrase("blackjack_ui.change_seat"))

    def prompt(self) -> Caption | None:
        now, words = self.snapshot, self.look.words
        if usual := super().prompt():
            return usual
        if (hand := now.hand) is None:
            return None
        view, cut = hand.view, 0 < hand.shoe.cut <= hand.shoe.dealt + hand.view.cards_out
        if now.status is Status.BETTING and now.shoe.dealt == 0 and now.shoe.cut:
            return Caption(words("table.cut_and_shuffled" if cut else "table.shuffled"))
        advice = self.coach.advice if self.compact else None
        if self.coach.advice and self._departure:
            best = words(f"blackjack.move.{self.coach.advice.best}")
            return Caption(f"▸ {best} · {words(self._departure)}")
        if self._question is Question.PLAY or view.decision is None:
            if advice:
                return Caption(advice_in_a_line(advice, self.look))
            if won := self._side_bets_won(view):
                return Caption(won)
            return Caption(words("table.cut_card")) if cut and now.in_play else None
        best = f" ▸ {words(f'blackjack.move.{advice.best}')}" if advice else ""
        return Caption(words(offer(view)) + best)

    def occasion(self, before: BlackjackView | None, view: BlackjackView) -> Phrase | None:
        def naturals(view: BlackjackView | None) -> int:
            return sum(view.seats[place].hands[0].natural for place in view.mine) if view else 0

        return Phrase("blackjack_ui.celebration") if naturals(view) > naturals(before) else None

    def figure(self) -> str:
        tally = self.snapshot.tally
        points = match_points(tally.rounds, tally.wins, tally.losses)
        for_points = self.snapshot.rules.for_points
        return self.look.words("blackjack_ui.score", **points) if for_points else super().figure()

    def farewell(self) -> str | None:
        now, tally = self.snapshot, self.snapshot.tally
        if now.rules.for_points and tally.rounds and not (now.practice or now.match):
            return self.look.words(final_score(tally.rounds, tally.wins, tally.losses))
        return None

    def update_display(self) -> None:
        now, coming = self.snapshot, self.pacer.upcoming
        hidden = now.in_play and now.view and None in now.view.dealer.cards
        self.felt.flipping = bool(
            hidden and coming and coming.view and all(coming.view.dealer.cards)
        )
        wanted = isinstance(now.purse, Chips) and now.seated and not now.practice
        self.felt.can_focus = not wanted
        if self.slider.display != wanted:
            had_focus, self.slider.display = self.has_focus_within, wanted
            if had_focus:
                self.home().focus()
        if now.no_advice:
            self.felt.close_chart()
        self._lay_out_wager()
        self._update_coach()
        super().update_display()

    async def send(self, command: Command) -> bool:
        self.felt.close_chart()
        return await super().send(command)

    async def action_deal(self) -> None:
        if self.counter.quiz_is_due:
            self.counter.ask(partial(setattr, self, "remark"))
            return
        slider = self.slider
        typed, slider.typed = slider.typed, ""
        if not slider.display:
            await super().action_deal()
        elif typed and int(typed) != slider.bet:
            # Nobody should stake an amount that they did not choose.
            self.explain(Phrase("blackjack_ui.nearest_bet", typed=typed, bet=f"{slider.bet:,}"))
        else:
            await self.send(PlaceWager(slider.draft.spots))

    def action_show_chart(self) -> None:
        self.home().focus()
        self.felt.turn_sheet()

    def action_hide_chart(self) -> None:
        self.felt.close_chart()

    def action_step_bet(self, steps: int) -> None:
        self.slider.action_step(steps)

    def action_next_bet(self) -> None:
        self.slider.change(self.slider.draft.at_next())

    def action_add_spot(self) -> None:
        self.slider.change(self.slider.draft.with_another_spot())

    def action_drop_spot(self) -> None:
        self.slider.change(self.slider.draft.without_chosen_spot())

    async def action_change_seat(self, step: Literal[-1, 1]) -> None:
        self._laid_out_after = self.snapshot.hand.number if self.snapshot.hand else None
        if await self.send(ChangeSeat(step)) and (now := self.snapshot).company is None:
            self.post_message(nav.ChangeSettings({"bots.before": now.seating.index(now.me)}))

    def action_paytable(self) -> None:
        from cardhall.blackjack.screen.paytables import paytable_blocks

        blocks = paytable_blocks(self.snapshot.rules)
        self.post_message(nav.OpenReader(Phrase("blackjack.paytable.title"), blocks))

    def on_mount(self) -> None:
        self.watch(self.slider, "draft", self._draft_changed, init=False)
        self.watch(self.felt, "sheet", self._sheet_turned, init=False)

    def on_click(self, event: events.Click) -> None:
        if isinstance(place := self.felt.target_at(event), Place):
            self.slider.change(self.slider.draft.at(place))

    def action_coach(self) -> None:
        if (view := self.snapshot.view) and self._asked != view:
            self._asked = view
            in_background(self, "coach", partial(self._consult, view))

    @property
    def _question(self) -> Question:
        view = self.snapshot.view if self.snapshot.status is Status.MOVING else None
        return view.decision.question if view and view.decision else Question.PLAY

    def _may_change(self, action: str) -> bool | Phrase:
        draft = self.slider.draft
        if action != "add_spot":
            return bool((draft.places if action == "next_bet" else draft.spots)[1:])
        if len(draft.spots) >= draft.limits.spots:
            return bool(draft.spots[1:]) and Phrase("hall.spots_free", count=draft.limits.spots)
        covered = draft.staked + draft.limits.min <= draft.purse
        return covered or Phrase("blackjack_ui.no_chips_for_spot")

    def _draft_changed(self, old: PendingWager, draft: PendingWager) -> None:
        hand = self.snapshot.hand
        if (
            (old.purse, old.limits) == (draft.purse, draft.limits)
            and not self.slider.locked
            and (draft.places[1:] or old.places[1:])
        ):
            self._laid_out_after = hand.number if hand else None
        self._lay_out_wager()
        self.refresh_actions()

    def _sheet_turned(self) -> None:
        self.set_class(self.felt.charted, "-charted")
        self.call_after_refresh(self.refresh_actions)

    def _lay_out_wager(self) -> None:
        now, draft = self.snapshot, self.slider.draft
        betting = now.status in (Status.BETTING, Status.READY)
        cleared = betting and (now.hand is None or now.hand.number == self._laid_out_after)
        self.felt.cleared = cleared
        self.felt.draft = draft if cleared and self.slider.display and draft.places[1:] else None

    def _side_bets_won(self, view: BlackjackView) -> str:
        """With several spots, the felt has room for little more than the amounts."""
        words, mine = self.look.words, view.mine
        bets = (bet for place in mine for bet in view.seats[place].side_bets.values())
        return " · ".join(
            f"{words(named(bet.payment.line.name))} {format_change(bet.payment.net)}"
            for bet in (bets if mine[1:] and not self.felt.draft else ())
            if bet.payment and bet.payment.line
        )

    def _update_coach(self) -> None:
        now, coach = self.snapshot, self.coach
        aids = Aids(coach="off") if now.no_advice else self.look.preferences.aids
        coach.display = aids.coach != "off" and now.seated
        deciding = now.status is Status.MOVING and aids.coach != "off"
        if deciding and aids.coach == "always":
            self.action_coach()
        known = self._advice if deciding and self._advice and self._advice[0] == now.view else None
        coach.advice = known[1] if known else None
        thinking = deciding and self._asked == now.view
        waiting = "app.thinking" if thinking else f"blackjack_ui.coach.{aids.coach}"
        coach.waiting = (
            self.look.words(waiting, key=self.look.key("coach")) if coach.display else ""
        )
        coach.set_class(aids.coach == "always" or self._asked is not None, "-open")
        # A short side panel has no room for the log, the chat and the open coach together.
        crowded = now.company and coach.has_class("-open") and self.size.height < 30
        self.history.display = not crowded

    async def _consult(self, view: BlackjackView) -> None:
        self.update_display()
        advice = await asyncio.to_thread(advise, view)
        self._advice, self._departure = (view, advice), None
        self.update_display()
        self._departure = await asyncio.to_thread(departure, view, advice)
        self.update_display()
