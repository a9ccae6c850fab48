"""Blackjack in sentences."""

from collections.abc import Sequence
from functools import cached_property, partial

from cardhall.blackjack import counting
from cardhall.blackjack.coach import advise
from cardhall.blackjack.coach.side_odds import side_bet_edges
from cardhall.blackjack.coach.standards import chart_move, departure
from cardhall.blackjack.course.exercise import read_number
from cardhall.blackjack.course.tutor import Tutor
from cardhall.blackjack.engine import legality
from cardhall.blackjack.engine.hand import Move
from cardhall.blackjack.engine.paytable import Line
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.engine.summary import (
    conditions,
    explanation,
    final_score,
    match_points,
    move_label,
    offer,
    side_bet_terms,
)
from cardhall.blackjack.engine.view import BlackjackView, HandView
from cardhall.core.cards import Card
from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase, named
from cardhall.core.money import format_chips
from cardhall.plain.voice import NO, YES, Lines, Prompt, Voice, spellings
from cardhall.protocol.snapshots import Chips, HandState, SittingTotals, Snapshot

BlackjackSnapshot = Snapshot[BlackjackRules, BlackjackView]

_ACTIONS: dict[str, str] = {Move.INSURE: "accept", Move.EVEN_MONEY: "accept"}
_TERMS = ("hit", "stand", "bust", "push", "soft", "hole_card", "shoe", "edge", "count")


class BlackjackVoice(Voice[BlackjackRules, BlackjackView]):
    def narrate(
        self,
        before: BlackjackView | None,
        state: HandState[BlackjackView],
        snapshot: BlackjackSnapshot,
    ) -> Lines:
        view, step, opening = state.view, state.step, 2 * (len(state.occupants) + 1)
        if before is None or state.steps <= opening:
            if state.steps == opening:
                yield from self._judge_bet(state, snapshot)
                yield from self.look(state)
        elif step.kind == "result":
            yield from self._side_bets(state, before)
            yield from self._results(state, snapshot.tally)
        elif step.kind == "move":
            if step.seat is not None and step.seat not in state.own_seats:
                name = state.occupants[step.seat].shown(self.words)
                move = Phrase(f"blackjack.move.{step.move}")
                yield self.words("plain.said", name=name, words=move)
        elif view.cards_out > before.cards_out:
            yield self._drawn(state, before)
        elif view.peeked and not before.peeked:
            yield self._say("peeked")
        elif state.steps == opening + 1 and any(seat.side_bets for seat in view.seats):
            yield from self._side_bets(state, before)
        else:
            if view.rules.shoe.face_down:
                yield from self._hands(state, own=False)
            yield self._holding(self._say("dealer"), view.dealer)

    def look(self, state: HandState[BlackjackView]) -> Lines:
        view = state.view
        if view.me is not None and not view.rules.for_points:
            yield self._say(
                "staked", amount=format_chips(sum(view.seats[n].staked for n in view.mine))
            )
        yield from self._hands(state, own=False)
        yield from self._hands(state, own=True)
        if view.rules.exposed:
            yield self._holding(self._say("dealer"), view.dealer)
        else:
            yield self._say("shows", card=self._card(view.dealer.cards[0]))

    def greeting(self, rules: BlackjackRules) -> Lines:
        if offered := rules.offered:
            names = [self.choice(named(bet.name), key) for key, bet in offered.items()]
            example = f"{rules.stakes.min} {next(iter(offered))} 1"
            yield self._say("side_bets", names=self.listed(names), example=example)

    def shuffled(self, snapshot: BlackjackSnapshot) -> Lines:
        hand = snapshot.hand
        cut = hand and 0 < hand.shoe.cut <= hand.shoe.dealt + hand.view.cards_out
        if snapshot.rules.decks:
            yield self.words("table.cut_and_shuffled" if cut else "table.shuffled")

    def before_bet(self, snapshot: BlackjackSnapshot) -> Lines:
        return self._count(snapshot.rules, snapshot.seen)

    def quiz(self, snapshot: BlackjackSnapshot) -> Prompt | None:
        rules, rounds, tutor = snapshot.rules, snapshot.tally.rounds, self._tutor
        if not (self.preferences.aids.quiz and snapshot.seen and tutor.wants_count(rounds)):
            return None
        tutor.put_off(rounds)

        def judged(typed: str) -> str | None:
            try:
                given = read_number(typed)
            except CardhallError:
                return None
            right, said = tutor.judge_count(rules, snapshot.seen, self.system, given)
            return self._say("count_right" if right else "count_wrong", **said.values)

        return Prompt(self.words("drills.quiz.ask", system=self.system.name), {"": ""}, read=judged)

    def question(self, state: HandState[BlackjackView]) -> Prompt:
        view = state.view
        assert view.decision is not None
        answers: dict[str, str] = {}
        # A move that is not on offer is understood too, so that the table can say why.
        for move in (*Move, *view.answers):
            labels = (*spellings(f"blackjack.move.{move}"), *spellings(move_label(view, move)))
            names = move.value, *labels, *self._letters(move)
            answers |= dict.fromkeys(names, move.value)
        if Move.DECLINE in view.answers:
            answers |= dict.fromkeys(YES, next(iter(view.answers)))
            answers |= dict.fromkeys(NO, Move.DECLINE)
        choices = [
            self.choice(move_label(view, move), next(iter(self._letters(move)), move))
            for move in view.legal_moves
        ]
        asking = (*self._letters("coach"), *spellings("blackjack_ui.actions.coach"), "hint")
        if self.preferences.aids.coach == "on-request":
            choices.append(self.choice(Phrase("blackjack_ui.actions.coach"), asking[0]))
        prompt = [*self._aids(view), self._prompt(view, view.decision, self.commas(choices))]
        charting = (*self._letters("show_chart"), *spellings("blackjack_ui.actions.show_chart"))
        asides = dict.fromkeys(charting, partial(self._chart, view))
        asides |= dict.fromkeys(asking, partial(self._ask, view))
        return Prompt(" ".join(prompt), answers, asides)

    def help_lines(self, rules: BlackjackRules) -> Lines:
        yield self.words("blackjack_ui.help.aim")
        yield self._say("values")
        yield self.words(f"blackjack_ui.help.{'round_points' if rules.for_points else 'round'}")
        yield from map(self.words, explanation(rules))
        yield from map(self._line, rules.payout.bonuses)
        for key, bet in rules.offered.items():
            terms = side_bet_terms(bet, side_bet_edges(rules)[key])
            yield self.words("plain.explained", term=named(bet.name), meaning=terms)
            yield from map(self._line, bet.lines)
        for word in _TERMS:
            term, meaning = (Phrase(f"blackjack_ui.{part}.{word}") for part in ("term", "meaning"))
            yield self.words("plain.explained", term=term, meaning=meaning)
        yield self._say("typing")
        yield from self.greeting(rules)

    def farewell(self, snapshot: BlackjackSnapshot) -> Lines:
        tally = snapshot.tally
        if snapshot.rules.for_points and tally.rounds:
            yield self.words(final_score(tally.rounds, tally.wins, tally.losses))

    def _say(self, key: str, **values: object) -> str:
        return self.words(f"blackjack_ui.plain.{key}", **values)

    def _line(self, line: Line) -> str:
        high, _, low = line.pays.partition(":")
        cards = self.commas(map(self.words, conditions(line)))
        return self._say("line", name=named(line.name), cards=cards, high=high, low=low)

    def _side_bets(self, state: HandState[BlackjackView], before: BlackjackView) -> Lines:
        """Those that this step has decided."""
        for place in state.own_seats:
            for key, bet in state.view.seats[place].side_bets.items():
                if bet.payment and not before.seats[place].side_bets[key].payment:
                    line, net = bet.payment
                    said = self._say(
                        "side_bet_won" if line else "side_bet_lost",
                        name=named(bet.name),
                        line=named(line.name if line else ""),
                        amount=format_chips(abs(net)),
                    )
                    yield self._on_spot(state.view, place, said)

    def _on_spot(self, view: BlackjackView, place: int, said: str) -> str:
        if not view.mine[1:]:
            return said
        spot = Phrase("table.spot", number=view.mine.index(place) + 1)
        return self.words("plain.explained", term=spot, meaning=said)

    def _letters(self, action: str) -> list[str]:
        keys = self.preferences.keys_for(_ACTIONS.get(action, action))
        return [key for key in keys if len(key) == 1]

    def _card(self, card: Card | None) -> str:
        if card is None:
            return self.words("plain.card.face_down")
        suit = Phrase(f"plain.suit.{card.suit}")
        return self.words("plain.card.name", rank=self.rank(card), suit=suit)

    def _total(self, hand: HandView) -> str:
        points, soft = hand.total
        kind = "bust" if points > 21 else "soft" if soft else "hard"
        key = "blackjack_ui.total.natural" if hand.natural else f"blackjack_ui.total.{kind}"
        return self.words(key, points=points)

    def _owner(self, state: HandState[BlackjackView], seat: int | None, hand: int) -> str | None:
        """Whose hand it is; `None` for the player's only one."""
        if seat is None:
            return self._say("dealer")
        own = state.own_seats
        name = None if seat in own else state.occupants[seat].shown(self.words)
        if seat in own and own[1:]:
            name = self.words("table.spot", number=own.index(seat) + 1)
        if len(state.view.seats[seat].hands) == 1:
            return name
        return self._say("other_hand" if name else "your_hand", name=name, number=hand + 1)

    def _holding(self, name: str | None, hand: HandView) -> str:
        key = "you_have" if name is None else "has_hidden" if None in hand.cards else "has"
        cards = self.listed([self._card(card) for card in hand.cards])
        return self._say(key, name=name, cards=cards, total=self._total(hand))

    def _drawn(self, state: HandState[BlackjackView], before: BlackjackView) -> str:
        seat, number, hand = state.step.seat, 0, state.view.dealer
        if seat is not None:
            hands = state.view.seats[seat].hands
            number = next(n for n, was in enumerate(before.seats[seat].hands) if was != hands[n])
            hand = hands[number]
        name = self._owner(state, seat, number)
        if len(hand.cards) == 2:
            return self._holding(name, hand)
        key = "you_draw" if name is None else "draws_hidden" if None in hand.cards else "draws"
        return self._say(key, name=name, card=self._card(hand.cards[-1]), total=self._total(hand))

    def _hands(self, state: HandState[BlackjackView], *, own: bool) -> Lines:
        for place, seat in enumerate(state.view.seats):
            if (place in state.own_seats) == own:
                for number, hand in enumerate(seat.hands):
                    yield self._holding(self._owner(state, place, number), hand)

    def _results(self, state: HandState[BlackjackView], tally: SittingTotals) -> Lines:
        view = state.view
        for place, seat in enumerate(view.seats):
            if place not in view.mine:
                yield self.net(seat.net or 0, state.occupants[place].shown(self.words))
        for place in view.mine:
            yield from self._own_results(state, place)
        if view.rules.for_points:
            yield self._say("score", **match_points(tally.rounds, tally.wins, tally.losses))
        else:
            yield self.net(sum(view.seats[place].net or 0 for place in view.mine))

    def _own_results(self, state: HandState[BlackjackView], place: int) -> Lines:
        seat = state.view.seats[place]
        for number, hand in enumerate(seat.hands):
            assert hand.payment is not None
            result = self.words(f"blackjack_ui.plain.result.{hand.payment.result}")
            name = self._owner(state, place, number)
            yield self.words("plain.explained", term=name, meaning=result) if name else result
            if hand.payment.bonus:
                yield self._line(hand.payment.bonus)
        if seat.insurance:
            key = "insurance_won" if seat.insurance_net > 0 else "insurance_lost"
            yield self._say(key, amount=format_chips(abs(seat.insurance_net)))

    def _prompt(self, view: BlackjackView, decision: legality.Decision, choices: str) -> str:
        seat = view.seats[decision.seat]
        if decision.question is not legality.Question.PLAY:
            asked = self._say("offer", offer=offer(view), choices=choices)
            return self._on_spot(view, decision.seat, asked)
        asked = self._say(
            "turn" if len(seat.hands) == 1 else "split_turn",
            number=decision.hand + 1,
            count=len(seat.hands),
            total=self._total(seat.hands[decision.hand]),
            up=self._total(view.dealer) if view.rules.exposed else self.rank(view.showing[0]),
            choices=choices,
        )
        return self._on_spot(view, decision.seat, asked)

    def _count(self, rules: BlackjackRules, seen: Sequence[Card]) -> Lines:
        if self.preferences.aids.count:
            system = self.system
            yield self._say(
                "count" if system.balanced else "running_count",
                running=f"{counting.running_count(rules, seen, system):g}",
                true=f"{counting.true_count(rules, seen, system):.1f}",
            )
            if system.ace_side_count:
                yield self.words(
                    "drills.count.aces_said",
                    aces=f"{counting.spare_aces(rules, seen):z.1f}",
                    betting=f"{counting.true_count(rules, seen, system.for_bets):.1f}",
                )

    def _judge_bet(self, state: HandState[BlackjackView], snapshot: BlackjackSnapshot) -> Lines:
        aids, purse = self.preferences.aids, snapshot.purse
        if aids.judge_bets and snapshot.rules.remembers and isinstance(purse, Chips):
            _, said = self._tutor.judge_bet(
                state.view, purse.limits, purse.balance, self.system, aids
            )
            yield self._say(f"bet_{said.key.rpartition('.')[2]}", **said.values)

    @cached_property
    def _tutor(self) -> Tutor:
        return Tutor()

    def _aids(self, view: BlackjackView) -> Lines:
        yield from self._count(view.rules, (*view.earlier, *view.showing))
        if self.preferences.aids.coach == "always":
            yield self._advice(view)

    def _ask(self, view: BlackjackView) -> Lines:
        off = self.preferences.aids.coach == "off"
        return [self._say("coach_off") if off else self._advice(view)]

    def _chart(self, view: BlackjackView) -> Lines:
        return [self._say("chart", move=move_label(view, chart_move(view)))]

    def _advice(self, view: BlackjackView) -> str:
        advice = advise(view)
        values = (
            self._say("value", move=Phrase(f"blackjack.move.{move}"), value=f"{value:+.1%}")
            for move, value in sorted(advice.values.items(), key=lambda item: -item[1])
        )
        best = Phrase(f"blackjack.move.{advice.best}")
        said = self._say("coach", best=best, values=self.commas(values))
        why = departure(view, advice)
        return f"{said} {self.words(why)}" if why else said


VOICE = BlackjackVoice
