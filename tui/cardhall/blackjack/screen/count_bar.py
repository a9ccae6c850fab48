"""One line under the felt: the count, how the bets follow the ramp, and the quiz's score."""

import asyncio
from collections.abc import Callable
from functools import partial

from textual.reactive import reactive, var

from cardhall.blackjack import counting
from cardhall.blackjack.coach.ramp import ramp_for
from cardhall.blackjack.counting.systems import HI_LO, System
from cardhall.blackjack.course.exercise import read_number, signed
from cardhall.blackjack.course.tutor import Tutor, score
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.engine.view import BlackjackView
from cardhall.blackjack.preferences import Aids
from cardhall.protocol.snapshots import Chips, HandState, Snapshot
from cardhall.ui.background import in_background
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.text import width
from cardhall.ui.themed_app import ThemedApp
from cardhall.ui.widgets.felt import Caption
from cardhall.ui.widgets.painted import Painted

_Table = Snapshot[BlackjackRules, BlackjackView]
_GAP = 2


class CountBar(Painted):
    DEFAULT_CSS = "CountBar { height: 1; display: none; }"

    snapshot: var[_Table | None] = var(None)
    parts: reactive[list[tuple[str, str]]] = reactive(list)
    """Texts and their colours. The last are the first to be left out."""

    def __init__(self) -> None:
        super().__init__()
        self._tutor = Tutor()
        self._judged: int | None = None

    @property
    def quiz_is_due(self) -> bool:
        now = self.snapshot
        if not (now and now.seen and self._aids(now).quiz):
            return False
        return self._tutor.wants_count(now.tally.rounds)

    def ask(self, tell: Callable[[Caption], object]) -> None:
        """A question that is cancelled counts for nothing."""
        from cardhall.ui.widgets.dialogs import Ask

        now, words = self.snapshot, self.look.words
        assert now is not None

        def judge(given: float | None) -> None:
            self._tutor.put_off(now.tally.rounds)
            if given is not None:
                right, said = self._tutor.judge_count(now.rules, now.seen, self._system, given)
                tell(Caption(words(said), warning=not right))
            self._show()

        if self.screen.is_active:
            question = words("drills.quiz.ask", system=self._system.name)
            self.app.push_screen(
                Ask(words("drills.quiz.title"), question, read_number, "", 8), judge
            )

    def watch_snapshot(self, old: _Table | None, now: _Table | None) -> None:
        if old and now and (hand := now.hand) and hand.own_seats and not now.match:
            is_new = old.hand is None or old.hand.number != hand.number
            aids, purse = self._aids(now), now.purse
            if is_new and aids.judge_bets and isinstance(purse, Chips):
                in_background(self, f"bet {hand.number}", partial(self._judge, hand, purse, aids))
        self._show()

    async def _judge(self, hand: HandState[BlackjackView], purse: Chips, aids: Aids) -> None:
        system = self._system
        # The system's own ramp goes by the house edge, which may have yet to be worked out.
        await asyncio.to_thread(ramp_for, hand.view.rules, system, aids.ramp)
        self._judged = hand.number
        self._tutor.judge_bet(hand.view, purse.limits, purse.balance, system, aids)
        self._show()

    def paint(self, canvas: Canvas) -> None:
        parts, x = list(self.parts), 1
        while parts[1:] and sum(width(text) + _GAP for text, _ in parts) > canvas.width + 1:
            parts.pop()
        for place, (text, colour) in enumerate(parts):
            x = canvas.text(x, 0, text, colour, bold=not place) + _GAP

    @property
    def _system(self) -> System:
        return self.app.session.system if isinstance(self.app, ThemedApp) else HI_LO

    def _aids(self, now: _Table) -> Aids:
        aids = self.look.preferences.aids
        if now.no_advice or not now.seated:
            return Aids()
        return aids if now.rules.remembers and not now.practice else Aids(count=aids.count)

    def _show(self) -> None:
        if (now := self.snapshot) is None:
            return
        aids, tutor = self._aids(now), self._tutor
        theme, words = self.look.theme, self.look.words
        judging = aids.judge_bets and isinstance(now.purse, Chips) and not now.match
        parts = [(self._count(now, aids), theme.text)] if aids.count else []
        if judging and now.hand and now.hand.number == self._judged:
            right, said = tutor.bets[-1]
            parts.append((words(said), theme.good if right else theme.bad))
        scores = (("bets", judging, tutor.bets), ("quiz", aids.quiz, tutor.answers))
        for name, wanted, verdicts in scores:
            if wanted:
                parts.append((words(f"drills.score.{name}", score=score(verdicts)), theme.muted))
        self.display = bool(parts)
        self.parts = [*parts, (self._system.name, theme.muted)] if parts else []

    def _count(self, now: _Table, aids: Aids) -> str:
        """It is hidden from the round before a question until the answer."""
        system, view = self._system, now.view if now.in_play else None
        seen = (*view.earlier, *view.showing) if view else now.seen
        running = signed(counting.running_count(now.rules, seen, system))
        true = f"{counting.true_count(now.rules, seen, system):+.1f}"
        aces = f"{counting.spare_aces(now.rules, seen):+z.1f}"
        betting = f"{counting.true_count(now.rules, seen, system.for_bets):+.1f}"
        if aids.quiz and seen and self._tutor.wants_count(now.tally.rounds + now.in_play):
            running = true = betting = "?"
        kind = "aces" if system.ace_side_count else "balanced" if system.balanced else "unbalanced"
        counts = {"running": running, "true": true, "aces": aces, "betting": betting}
        return self.look.words(f"drills.bar.{kind}", **counts).replace("-", "−")
