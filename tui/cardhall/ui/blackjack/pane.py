"""Blackjack, live: betting, the moves on offer, the score and the coach."""

import asyncio
from functools import partial

from msgspec.structs import replace
from textual.widget import Widget

from cardhall.blackjack import counting
from cardhall.blackjack.coach import Advice, advise
from cardhall.blackjack.events import Turned
from cardhall.blackjack.hand import Move
from cardhall.blackjack.legality import ANSWERS, Question
from cardhall.blackjack.rules import BlackjackRules
from cardhall.blackjack.view import View
from cardhall.game import Event
from cardhall.hall.people import Player
from cardhall.hall.table import Table
from cardhall.language import Phrase
from cardhall.money import CHIP, chips, spell
from cardhall.ui.background import in_background
from cardhall.ui.blackjack.coach_panel import CoachPanel, advice_in_a_line
from cardhall.ui.blackjack.felt import BlackjackFelt
from cardhall.ui.offers import Offer, hint, offer
from cardhall.ui.widgets.bankroll import Standing
from cardhall.ui.widgets.bet_slider import BetSlider
from cardhall.ui.widgets.felt import Notice
from cardhall.ui.widgets.pane import Pane

_ACTIONS = {Move.INSURE: "accept", Move.EVEN_MONEY: "accept"}


class BlackjackPane(Pane):
    DEFAULT_CSS = """
    BlackjackPane.-phone Buttons { height: 2; }
    BlackjackPane.-roomy CoachPanel.-open { height: 16; }
    """

    view: View | None
    felt: BlackjackFelt

    def __init__(self, table: Table, player: Player) -> None:
        super().__init__(table, player, BlackjackFelt())
        self.slider, self.coach = BetSlider(), CoachPanel()
        self._asked: View | None = None
        self._advice: tuple[View, Advice] | None = None
        self._first_bet: int | None = self.purse.last_bet

    def side_widgets(self) -> list[Widget]:
        return [self.coach]

    def controls(self) -> list[Widget]:
        return [self.slider]

    def home(self) -> Widget:
        return self.slider if self.slider.display else self.felt

    @property
    def betting(self) -> bool:
        return self.between_hands and not self.practice and self.seated

    @property
    def broke(self) -> bool:
        limits = self.limits
        return self.betting and limits is not None and self.purse.balance < chips(limits.min)

    def pause(self, event: Event | None) -> float:
        preferences = self.look.preferences
        if event is None:
            return preferences.pace.result_ms / 1000
        if event.kind == "move":
            return preferences.pace.deal_ms / 1000 * 3 if self.is_bot(event.seat) else 0
        # The showdown is slower than the deal: the hole card is on its edge for the first beat.
        beats = (
            1
            if self.view is None or None in self.view.dealer.cards or not self.view.dealer.cards
            else 2
        )
        return 0 if preferences.display.reduced_motion else beats * preferences.pace.deal_ms / 1000

    def offers(self) -> list[Offer]:
        if self.broke:
            again = partial(self.attempt, partial(self.table.start_again, self.player))
            return [
                Offer("deal", Phrase("twentyone.start_again"), again, button=True, decides=True)
            ]
        if self.betting:
            bet = [hint("←→", "twentyone.change_bet")] if self.limits else []
            return [self.deal_offer(self._deal), *bet]
        if self.between_hands or self.view is None or self.view.me is None:
            return []
        answers = dict(self.view.answers) if self.my_turn else {}
        question = self.view.decision.question if answers and self.view.decision else Question.PLAY
        rules = self.view.rules
        shown = ANSWERS[question][: 2 if rules.for_points else None]
        waiting = Phrase(f"blackjack.refusal.asked_{question}" if answers else "hall.not_your_turn")
        offers = [
            Offer(
                _ACTIONS.get(move, move.value),
                Phrase(f"blackjack.move.{move}"),
                partial(self.move, move),
                answers.get(move, waiting),
                button=move in shown,
                decides=True,
            )
            for move in dict.fromkeys([*ANSWERS[question], *ANSWERS[Question.PLAY]])
        ]
        if answers and self.look.preferences.aids.coach == "on-request":
            offers.append(offer("coach", self._ask_coach))
        return offers

    def prompt(self) -> Notice | None:
        words, view = self.look.words, self.view
        if self.broke and not self.pacer.busy:
            limits = self.limits
            start = f"{limits.bankroll:,}" if limits else ""
            return Notice(words("twentyone.game_over", chips=start), warning=True)
        if self.waiting_for_others:
            return Notice(words("table.waiting_for_others"))
        if self.betting and self.pacer.play is None:
            key = "twentyone.first_bet" if self.limits else "table.first_deal"
            return Notice(words(key, key=self.look.key("deal")))
        if view is None or view.decision is None or not self.my_turn:
            return None
        advice = self.coach.advice if self.compact else None
        if view.decision.question is Question.PLAY:
            return Notice(advice_in_a_line(advice, self.look)) if advice else None
        bet = view.seats[view.decision.seat].bet
        question = words(
            f"twentyone.ask.{view.decision.question}", half=spell(bet // 2), bet=spell(bet)
        )
        return Notice(
            f"{question} ▸ {words(f'blackjack.move.{advice.best}')}" if advice else question
        )

    @property
    def points(self) -> dict[str, int]:
        """A tie scores for both sides."""
        nets = self.nets
        return {"you": nets.rounds - nets.losses, "dealer": nets.rounds - nets.wins}

    def standing(self) -> Standing:
        words = self.look.words
        if self.limits is None:
            rounds = words("table.rounds", count=self.nets.rounds)
            return self.nets.standing(
                "table.score", words("twentyone.score", **self.points), rounds
            )
        chips_left, view, play = self.purse.balance, self.view, self.pacer.play
        if not self.between_hands and play and view and view.me is not None and play.deal.bankrolls:
            chips_left = play.deal.bankrolls[view.me] - view.seats[view.me].staked
        return self.nets.standing("table.bankroll", spell(chips_left))

    def farewell(self) -> str | None:
        if self.limits or not self.nets.rounds or self.practice:
            return None
        you, dealer = self.points.values()
        winner = "you" if you > dealer else "dealer" if dealer > you else "nobody"
        return self.look.words(f"twentyone.final.{winner}", **self.points)

    def show_own(self) -> None:
        play, shown = self.pacer.play, self.pacer.shown
        upcoming = play.round.events[shown : shown + 1] if play else ()
        self.felt.flipping = any(isinstance(event, Turned) for event in upcoming)
        self._show_shoe()
        self._show_slider()
        self._show_coach()

    def _show_shoe(self) -> None:
        rules, play, view = self.felt.rules, self.pacer.play, self.view
        decks = getattr(rules, "decks", None)
        if not decks or self.practice:
            self.felt.shoe_left = None
        elif self.between_hands or play is None or view is None:
            self.felt.shoe_left = self.table.shoe_left
        else:
            hands = [view.dealer, *(hand for seat in view.seats for hand in seat.hands)]
            out = sum(len(hand.cards) for hand in hands)
            self.felt.shoe_left = max(play.shoe_left - out / (52 * decks), 0)

    def _show_slider(self) -> None:
        limits, slider = self.limits, self.slider
        wanted = limits is not None and not self.practice and self.seated
        self.felt.can_focus = not wanted
        if slider.display != wanted:
            had_focus, slider.display = self.has_focus_within, wanted
            if had_focus:
                self.home().focus()
        slider.locked = not self.betting or self.broke or self.waiting_for_others
        if limits:
            most = min(limits.max, max(self.purse.balance // CHIP, limits.min))
            slider.limits = replace(limits, max=most)
            if self._first_bet is not None:
                slider.bet, self._first_bet = self._first_bet, None

    def _show_coach(self) -> None:
        aids, view, coach = self.look.preferences.aids, self.view, self.coach
        coach.display = (aids.coach != "off" or aids.count) and self.seated
        deciding = self.my_turn and aids.coach != "off"
        if deciding and aids.coach == "always":
            self._ask_coach()
        answered = deciding and self._advice and self._advice[0] == view
        coach.advice = self._advice[1] if answered and self._advice else None
        state = "thinking" if deciding and self._asked == view else aids.coach
        coach.waiting = self.look.words(f"twentyone.coach.{state}", key=self.look.key("coach"))
        coach.set_class(aids.coach == "always" or self._asked is not None, "-open")
        # A short side panel has no room for the log, the chat and the open coach together.
        self.history.display = not (
            self.shared and coach.has_class("-open") and self.size.height < 30
        )
        coach.count = self._count() if aids.count else None

    def _count(self) -> tuple[int, float]:
        view, rules = self.view, self.table.preset.rules
        seen = self.table.seen(self.player)
        if view and not self.between_hands:
            seen, rules = (*view.earlier, *view.showing), view.rules
        assert isinstance(rules, BlackjackRules)
        return counting.running_count(rules, seen), counting.true_count(rules, seen)

    def _ask_coach(self) -> None:
        if self.view and self._asked != self.view:
            self._asked = self.view
            in_background(self, "coach", partial(self._consult, self.view))

    async def _consult(self, view: View) -> None:
        self.show()
        self._advice = view, await asyncio.to_thread(advise, view)
        self.show()

    def _deal(self) -> None:
        slider = self.slider
        typed, slider.typed = slider.typed, ""
        if self.limits and typed and int(typed) != slider.bet:
            # Nobody should stake an amount that they did not choose.
            nearest = self.look.words("twentyone.nearest_bet", typed=typed, bet=f"{slider.bet:,}")
            self.remark = Notice(nearest, warning=True)
            self.show()
        else:
            self.ready(slider.bet if self.limits else 0)
