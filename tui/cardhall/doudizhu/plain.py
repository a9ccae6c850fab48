"""Dou Dizhu in sentences. Suits never count, so cards go by their ranks."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from cardhall.core.cards import WILD, Card
from cardhall.core.language import Phrase
from cardhall.core.money import format_chips
from cardhall.doudizhu.advice import expert_trouble, hints
from cardhall.doudizhu.engine.bidding import BIDS, DOUBLES
from cardhall.doudizhu.engine.events import Answer, Turn
from cardhall.doudizhu.engine.legality import kind_name
from cardhall.doudizhu.engine.plays import PASS
from cardhall.doudizhu.engine.ranks import RANKS, spelled
from cardhall.doudizhu.engine.rules import DouDizhuRules
from cardhall.doudizhu.engine.spelling import as_read, bidding_topics, own_terms, play_in
from cardhall.doudizhu.engine.view import DouDizhuView
from cardhall.doudizhu.game import GAME
from cardhall.doudizhu.plain_input import ANSWER_WORDS, BID_WORDS, PASS_WORDS, moves_meant
from cardhall.plain.voice import AUTOPLAY, NO, YES, Lines, Prompt, Voice, spellings
from cardhall.protocol.snapshots import HandState, Score, Snapshot

HINTS_TOLD = 3
_EXAMPLES = {
    "single": "7",
    "pair": "77",
    "trio": "777",
    "trio_with": "77799",
    "straight": "34567",
    "pair_chain": "334455",
    "plane": "33344479",
    "four_with": "777735",
    "bomb": "7777",
    "rocket": "BR",
}


class DouDizhuVoice(Voice[DouDizhuRules, DouDizhuView]):
    def greeting(self, rules: DouDizhuRules) -> Lines:
        trouble = expert_trouble()
        return [self.words(trouble)] if trouble else []

    def narrate(
        self,
        before: DouDizhuView | None,
        state: HandState[DouDizhuView],
        snapshot: Snapshot[DouDizhuRules, DouDizhuView],
    ) -> Lines:
        event, view = state.step, state.view
        if event.kind == "result":
            yield from self._result(state)
            if view.landlord is not None and isinstance(snapshot.purse, Score):
                yield self._say("score", score=format_chips(snapshot.purse.total))
        elif event.kind == "move" and view.history:
            if before and before.must_pass and self.preferences.aids.auto_pass:
                yield self._say("passed_for_you")
            else:
                yield self._turn(state, view.history[-1])
        elif event.kind == "move":
            yield self._answer(state, view.answers[-1])
            if len(view.answers) == len(view.bids):
                yield from self._landlord(state)
            yield from self._open_hand(state)

    def look(self, state: HandState[DouDizhuView]) -> Lines:
        view = state.view
        if view.landlord is None:
            yield from (self._answer(state, answer) for answer in view.answers)
            return
        yield from self._landlord(state)
        stake = view.stake
        yield self._say("stake", stake=stake.total, base=stake.bid, times=stake.multiplier)
        yield from (self._answer(state, a) for a in view.answers if a.move == DOUBLES[1])
        yield from self._open_hand(state)
        for seat, count in enumerate(view.counts):
            if seat != view.seat:
                yield self._say("holds", name=self._name(state, seat), count=count)

    def question(self, state: HandState[DouDizhuView]) -> Prompt:
        view = state.view
        order = -1 if self.preferences.aids.high_first else 1
        said = [self._say("hand", count=len(view.hand), cards=self._cards(view.hand[::order]))]
        if held := sum(card.rank == view.wild for card in view.hand):
            said.append(self._say("wild_held", rank=self.rank(Card(view.wild)), count=held))
        asides = dict.fromkeys(self._spellings("hint", "h"), partial(self._hints, view))
        asides |= dict.fromkeys(self._spellings("tracker", "c"), partial(self._unseen, view))
        asides |= dict.fromkeys(self._spellings("plays", "log"), partial(self._plays, state))
        passing = (*self._spellings("pass", "p"), *PASS_WORDS)
        answers = dict.fromkeys((AUTOPLAY, "auto", *self._spellings("hand_over", "g")), AUTOPLAY)
        if question := view.question:
            answers |= dict.fromkeys((*passing, *NO), question[0])
            keys = dict(zip(question, "0123" if question == BIDS else "ny", strict=True))
            for place, move in enumerate(question):
                more = BID_WORDS[place] if question == BIDS else ANSWER_WORDS.get(move, ())
                answers |= dict.fromkeys((move, *more, *spellings(GAME.describe(move))), move)
            answers |= {} if question == BIDS else dict.fromkeys(YES, question[1])
            choices = [self.choice(GAME.describe(m), keys[m]) for m in view.legal_moves()]
            choices.append(self.choice(Phrase("doudizhu_ui.actions.hint"), "h"))
            said.append(self.words("plain.choose", choices=self.commas(choices)))
            return Prompt(" ".join(said), answers, asides)
        if self.preferences.aids.tracker:
            said[:0] = self._unseen(view)
        if standing := view.to_beat:
            name, cards = self._name(state, standing.seat), self._cards(standing.laid)
            said.append(self._say("beat" if view.can_beat else "stuck", name=name, cards=cards))
        else:
            said.append(self._say("lead"))
        answers |= dict.fromkeys(passing if view.can_beat else (*passing, ""), PASS)
        asked = Prompt(" ".join(said), answers, asides)
        return replace(asked, read=partial(self._read, view, asked))

    def _read(self, view: DouDizhuView, asked: Prompt, typed: str) -> str | Prompt | None:
        moves = moves_meant(typed, view)
        return self._offer(view, asked, moves) if moves[1:] else next(iter(moves), None)

    def _offer(self, view: DouDizhuView, asked: Prompt, moves: Sequence[str]) -> Prompt:
        """The first reading. No goes on to the next, and any other answer is as good as before."""

        def read(typed: str) -> str | Prompt | None:
            if typed in NO:
                return self._offer(view, asked, [*moves[1:], moves[0]])
            return self._read(view, asked, typed)

        play = play_in(moves[0], view.wild)
        kind, cards = play and kind_name(play), self._move(moves[0])
        answers = {word: move for word, move in asked.answers.items() if word not in NO}
        answers |= dict.fromkeys(YES, moves[0])
        return Prompt(self._say("offer", cards=cards, kind=kind), answers, asked.asides, read)

    def help_lines(self, rules: DouDizhuRules) -> Lines:
        for topic in ("aim", "ranks", *bidding_topics(rules), "turns"):
            yield self.words(f"doudizhu_ui.help.{topic}")
        for kind, cards in _EXAMPLES.items():
            if kind != "four_with" or rules.plays.four_with_two:
                text = Phrase(f"doudizhu_ui.help.{kind}")
                yield self._say("example", text=text, cards=spelled(cards))
        if rules.plays.wild:
            yield self.words("doudizhu_ui.help.wild_bombs")
        yield self.words("doudizhu_ui.help.score")
        yield self._say("typing")
        if rules.plays.wild:
            yield self._say("typing_wild")

    def _say(self, key: str, **values: object) -> str:
        return self.words(f"doudizhu_ui.plain.{key}", **values)

    def _spellings(self, action: str, letter: str) -> tuple[str, ...]:
        return action, letter, *spellings(f"doudizhu_ui.actions.{action}")

    def _name(self, state: HandState[DouDizhuView], seat: int) -> str:
        return (
            self.words("table.you")
            if seat in state.own_seats
            else state.occupants[seat].shown(self.words)
        )

    def _cards(self, cards: Iterable[Card]) -> str:
        return self.commas(
            self._say("stand_in", rank=self.rank(card)) if card.suit == WILD else self.rank(card)
            for card in cards
        )

    def _move(self, move: str) -> str:
        if (play := play_in(move, WILD)) is None:
            return self.words(GAME.describe(move))
        cards = as_read(play.cards, play.stand_ins)
        return self._cards(sorted(cards, key=lambda card: RANKS.index(card.rank)))

    def _answer(self, state: HandState[DouDizhuView], answer: Answer) -> str:
        name = self._name(state, answer.seat)
        return self.words("plain.said", name=name, words=GAME.describe(answer.move))

    def _open_hand(self, state: HandState[DouDizhuView]) -> Lines:
        view = state.view
        if view.stake.open_hand and view.landlord is not None and view.landlord != view.seat:
            cards = self._cards(view.hands[view.landlord] or ())
            yield self._say("shows", name=self._name(state, view.landlord), cards=cards)

    def _landlord(self, state: HandState[DouDizhuView]) -> Lines:
        if (view := state.view).landlord is None:
            return
        style, stake = view.rules.bidding.style, view.stake.bid << view.stake.grabs
        terms = Phrase(f"doudizhu_ui.plain.by_{style}", stake=stake)
        facts = {"terms": terms, "cards": self._cards(view.kitty)}
        if view.landlord == view.seat:
            yield self._say("you_landlord", **facts)
        else:
            (partner,) = set(range(len(view.counts))) - {view.landlord, view.seat}
            names = {
                "name": self._name(state, view.landlord),
                "partner": self._name(state, partner),
            }
            yield self._say("landlord", **facts, **names)
        if view.wild:
            yield self._say("wild", rank=self.rank(Card(view.wild)))

    def _turn(self, state: HandState[DouDizhuView], turn: Turn) -> str:
        view = state.view
        name, left = self._name(state, turn.seat), view.counts[turn.seat]
        if turn.play is None:
            return self.words("plain.said", name=name, words=GAME.describe(PASS))
        key = "you_play" if turn.seat == view.seat else "plays" if left else "plays_out"
        cards, kind = self._cards(turn.laid), kind_name(turn.play)
        return self._say(key, name=name, cards=cards, kind=kind, count=left)

    def _result(self, state: HandState[DouDizhuView]) -> Lines:
        view = state.view
        if view.landlord is None or view.net is None or view.seat is None:
            yield self.words("doudizhu_ui.all_passed")
            return
        for seat, hand in enumerate(view.hands):
            if hand and seat != view.seat:
                yield self._say("left_with", name=self._name(state, seat), cards=self._cards(hand))
        stake = view.stake
        winner = Phrase(
            f"doudizhu_ui.won.{'landlord' if view.net[view.landlord] > 0 else 'peasants'}"
        )
        sums = self._say("times").join(map(self.words, stake.factors))
        yield self._say("result", winner=winner, factors=sums, stake=stake.total)
        for seat, terms in own_terms(view):
            name = self._name(state, seat)
            yield self.words("plain.said", name=name, words=terms)
        yield self.net(view.net[view.seat])

    def _hints(self, view: DouDizhuView) -> Lines:
        options = hints(view)
        if options[0].chance is None:
            yield self.words("doudizhu_ui.hint", plays=self._move(options[0].move))
            return
        for move, chance in options[:HINTS_TOLD]:
            yield self._say("chance", play=self._move(move), chance=f"{chance:.0%}")

    def _plays(self, state: HandState[DouDizhuView]) -> Lines:
        made = [turn for turn in state.view.history if turn.play]
        for turn in made:
            name = self._name(state, turn.seat)
            yield self.words("plain.said", name=name, words=self._cards(turn.laid))
        if not made:
            yield self.words("doudizhu_ui.no_plays")

    def _unseen(self, view: DouDizhuView) -> Lines:
        copies = (
            self._say("copies", count=count, rank=self.rank(Card(rank)))
            for rank, count in view.unseen.items()
            if count
        )
        return [self._say("unseen", cards=self.commas(copies))]


VOICE = DouDizhuVoice
