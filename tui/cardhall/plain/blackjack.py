"""Blackjack in sentences."""

from collections import Counter
from functools import partial

from cardhall.blackjack import counting, legality
from cardhall.blackjack.coach import advise
from cardhall.blackjack.events import Dealt, Moved, Peeked, Settled, Turned
from cardhall.blackjack.hand import Move
from cardhall.blackjack.rules import BlackjackRules
from cardhall.blackjack.summary import explanation
from cardhall.blackjack.view import HandView, View
from cardhall.cards import Card
from cardhall.hall.play import Play
from cardhall.hall.session import Session
from cardhall.hall.table import Table
from cardhall.language import Phrase
from cardhall.money import spell
from cardhall.plain.voice import Lines, Question, Voice

_ACTIONS: dict[str, str] = {Move.INSURE: "accept", Move.EVEN_MONEY: "accept"}
_TERMS = ("hit", "stand", "bust", "push", "soft", "hole_card", "shoe", "edge", "count")


class BlackjackVoice(Voice):
    def __init__(self, session: Session, table: Table) -> None:
        super().__init__(session, table)
        self._wins: Counter[str] = Counter()

    def narrate(self, play: Play, at: int) -> Lines:
        view: View = play.view(self.player, at + 1)
        event, opening = play.round.events[at], 2 * (len(view.seats) + 1)
        if at == 0 and play.shoe_left == 1 and view.rules.decks:
            yield self.words("plain.shuffled")
        if at < opening:
            if at == opening - 1:
                yield from self._cloth(play, view)
            return
        match event:
            case Dealt():
                yield self._drawn(play, view, event.seat, event.hand)
            case Moved() if event.seat != view.me:
                name, move = play.seats[event.seat].player.name, f"blackjack.move.{event.move}"
                yield self.words("plain.said", name=name, words=Phrase(move))
            case Peeked():
                yield self._say("peeked")
            case Turned():
                if view.rules.shoe.face_down:
                    yield from self._hands(play, view, own=False)
                yield self._holding(self._say("dealer"), view.dealer)
            case Settled():
                yield from self._results(play, view)

    def look(self, play: Play) -> Lines:
        return self._cloth(play, play.view(self.player))

    def question(self, play: Play) -> Question:
        view: View = play.view(self.player)
        assert view.decision is not None
        answers: dict[str, str] = {}
        # A move that is not on offer is understood too, so that the table can say why.
        for move in (*Move, *view.answers):
            label = self.words(f"blackjack.move.{move}").lower()
            answers |= dict.fromkeys((move.value, label, *self._letters(move)), move.value)
        if Move.DECLINE in view.answers:
            answers |= {"yes": next(iter(view.answers)), "no": Move.DECLINE}
        choices = [
            self.choice(Phrase(f"blackjack.move.{move}"), next(iter(self._letters(move)), move))
            for move in view.legal_moves
        ]
        asking = (*self._letters("coach"), "coach", "hint", self.words("actions.coach").lower())
        if self.preferences.aids.coach == "on-request":
            choices.append(self.choice(Phrase("actions.coach"), asking[0]))
        prompt = [*self._aids(view), self._prompt(view, view.decision, self.commas(choices))]
        return Question(" ".join(prompt), answers, dict.fromkeys(asking, partial(self._ask, view)))

    def lesson(self, rules: BlackjackRules) -> Lines:
        yield self.words("twentyone.help.aim")
        yield self._say("values")
        yield self.words(f"twentyone.help.{'round_points' if rules.for_points else 'round'}")
        yield from map(self.words, explanation(rules))
        for word in _TERMS:
            term, meaning = Phrase(f"twentyone.term.{word}"), Phrase(f"twentyone.meaning.{word}")
            yield self.words("plain.explained", term=term, meaning=meaning)
        yield self._say("typing")

    def farewell(self) -> Lines:
        if self._wins:
            you, dealer = self._wins["you"], self._wins["dealer"]
            winner = "you" if you > dealer else "dealer" if dealer > you else "nobody"
            yield self.words(f"twentyone.final.{winner}", you=you, dealer=dealer)

    def _say(self, key: str, **values: object) -> str:
        return self.words(f"plain.blackjack.{key}", **values)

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
        key = "twentyone.total.natural" if hand.natural else f"twentyone.total.{kind}"
        return self.words(key, points=points)

    def _owner(self, play: Play, view: View, seat: int | None, hand: int) -> str | None:
        """Whose hand it is; `None` for the player's only one."""
        if seat is None:
            return self._say("dealer")
        name = None if seat == view.me else play.seats[seat].player.name
        if len(view.seats[seat].hands) == 1:
            return name
        return self._say("other_hand" if name else "your_hand", name=name, number=hand + 1)

    def _holding(self, name: str | None, hand: HandView) -> str:
        key = "you_have" if name is None else "has_hidden" if None in hand.cards else "has"
        cards = self.listed([self._card(card) for card in hand.cards])
        return self._say(key, name=name, cards=cards, total=self._total(hand))

    def _drawn(self, play: Play, view: View, seat: int | None, number: int) -> str:
        hand = view.dealer if seat is None else view.seats[seat].hands[number]
        name = self._owner(play, view, seat, number)
        if len(hand.cards) == 2:
            return self._holding(name, hand)
        key = "you_draw" if name is None else "draws_hidden" if None in hand.cards else "draws"
        return self._say(key, name=name, card=self._card(hand.cards[-1]), total=self._total(hand))

    def _hands(self, play: Play, view: View, *, own: bool) -> Lines:
        for place, seat in enumerate(view.seats):
            if (place == view.me) == own:
                for number, hand in enumerate(seat.hands):
                    yield self._holding(self._owner(play, view, place, number), hand)

    def _cloth(self, play: Play, view: View) -> Lines:
        if view.me is not None and not view.rules.for_points:
            yield self._say("staked", amount=spell(view.seats[view.me].staked))
        yield from self._hands(play, view, own=False)
        yield from self._hands(play, view, own=True)
        yield self._say("shows", card=self._card(view.dealer.cards[0]))

    def _results(self, play: Play, view: View) -> Lines:
        for place, seat in enumerate(view.seats):
            if place != view.me:
                yield self.net(seat.net or 0, play.seats[place].player.name)
        assert view.me is not None
        seat = view.seats[view.me]
        net = seat.net or 0
        for number, hand in enumerate(seat.hands):
            assert hand.payment is not None
            result = self.words(f"plain.result.{hand.payment.result}")
            name = self._owner(play, view, view.me, number)
            yield self.words("plain.explained", term=name, meaning=result) if name else result
        if seat.insurance:
            key = "insurance_won" if seat.insurance_net > 0 else "insurance_lost"
            yield self._say(key, amount=spell(abs(seat.insurance_net)))
        if view.rules.for_points:
            self._wins.update({"you": int(net >= 0), "dealer": int(net <= 0)})
            yield self._say("score", you=self._wins["you"], dealer=self._wins["dealer"])
        else:
            yield self.net(net)

    def _prompt(self, view: View, decision: legality.Decision, choices: str) -> str:
        seat = view.seats[decision.seat]
        if decision.question is not legality.Question.PLAY:
            amounts = {"half": spell(seat.bet // 2), "bet": spell(seat.bet)}
            offer = Phrase(f"twentyone.ask.{decision.question}", **amounts)
            return self._say("offer", offer=offer, choices=choices)
        return self._say(
            "turn" if len(seat.hands) == 1 else "split_turn",
            number=decision.hand + 1,
            count=len(seat.hands),
            total=self._total(seat.hands[decision.hand]),
            up=self.rank(view.showing[0]),
            choices=choices,
        )

    def _aids(self, view: View) -> Lines:
        if self.preferences.aids.count:
            seen = (*view.earlier, *view.showing)
            true = f"{counting.true_count(view.rules, seen):.1f}"
            yield self._say("count", running=counting.running_count(view.rules, seen), true=true)
        if self.preferences.aids.coach == "always":
            yield self._advice(view)

    def _ask(self, view: View) -> Lines:
        off = self.preferences.aids.coach == "off"
        return [self._say("coach_off") if off else self._advice(view)]

    def _advice(self, view: View) -> str:
        advice = advise(view)
        values = (
            self._say("value", move=Phrase(f"blackjack.move.{move}"), value=f"{value:+.1%}")
            for move, value in sorted(advice.values.items(), key=lambda item: -item[1])
        )
        best = Phrase(f"blackjack.move.{advice.best}")
        return self._say("coach", best=best, values=self.commas(values))


VOICE = BlackjackVoice
