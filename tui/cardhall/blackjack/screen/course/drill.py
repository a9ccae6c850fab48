"""A drill: one exercise after another, each answered with a move or a number."""

from collections.abc import Iterable
from typing import Any, ClassVar

from msgspec.structs import replace
from textual import events
from textual.binding import BindingType
from textual.containers import Container
from textual.timer import Timer
from textual.widget import Widget

from cardhall.blackjack.course.exercise import Answer, figure, read_number
from cardhall.blackjack.course.lessons import Lesson
from cardhall.blackjack.engine.hand import Move
from cardhall.blackjack.engine.legality import ANSWERS, Question
from cardhall.blackjack.engine.summary import move_label
from cardhall.blackjack.screen.course.drill_felt import DrillFelt
from cardhall.blackjack.screen.course.drill_run import AT_ONCE, DrillRun
from cardhall.blackjack.screen.course.question_panel import QuestionPanel
from cardhall.blackjack.screen.course.study import Study, Topic
from cardhall.blackjack.screen.course.whole_chart import ChartScreen
from cardhall.blackjack.screen.pane import move_binding
from cardhall.core.language import Phrase
from cardhall.protocol.snapshots import static_snapshot
from cardhall.ui.available_actions import ActionBinding, AvailableAction, HasActions, rebindable
from cardhall.ui.background import in_background
from cardhall.ui.screens.page import Page
from cardhall.ui.stylesheets import stylesheet
from cardhall.ui.widgets.buttons import Buttons
from cardhall.ui.widgets.felt import Caption

# The seconds that passing cards stay: in the first exercise, and less for each one after it.
_SLOWEST, _QUICKER = 2.0, 0.15
ERASE = "◂"
KEYPAD = f"1234567890−.{ERASE}"
_STAGES = {
    "pass_cards": "passing",
    "adjust": "number",
    "check": "number",
    "choose": "choice",
    "next": "answered",
}


class DrillScreen(Page):
    DEFAULT_CSS = stylesheet(__file__)
    BINDINGS: ClassVar[list[BindingType]] = [
        *map(move_binding, (*ANSWERS[Question.PLAY], Move.INSURE, Move.EVEN_MONEY, Move.DECLINE)),
        rebindable("deal", "pass_cards", "drills.next_cards", button=True),
        ActionBinding("left,down", "adjust(-1)", "drills.less", button=True, listed=False),
        rebindable("deal", "check", "drills.check", button=True, decides=True),
        ActionBinding("right,up", "adjust(1)", "drills.more", button=True, listed=False),
        ActionBinding("left", "choose(1)", "placards.first", button=True),
        ActionBinding("right", "choose(2)", "placards.second", button=True),
        rebindable("deal", "next", "drills.next", button=True, decides=True),
        rebindable("deal", "again", "drills.again", button=True, decides=True),
        rebindable("deal", "finish", "drills.finish", button=True, decides=True),
        rebindable("chart", label="blackjack_ui.actions.show_chart"),
    ]

    place = "drills"
    WIDE = 78

    def __init__(self, study: Study, topic: Topic) -> None:
        super().__init__()
        self._study, self._topic = study, topic
        self.attempt: DrillRun | None = None
        self._felt, self._panel = DrillFelt(study), QuestionPanel(study, topic)
        self._timer: Timer | None = None

    def body(self) -> Iterable[Widget]:
        yield Container(self._felt, self._panel)
        yield Buttons().data_bind(HasActions.available_actions)

    def relabel(self) -> None:
        words, attempt, topic = self.look.words, self.attempt, self._topic
        self.title = words.sentence(topic if isinstance(topic, Phrase) else f"course.name.{topic}")
        if attempt:
            count = len(attempt.exercises)
            at = words("drills.question", number=min(attempt.at + 1, count), count=count)
            goal = words("course.to_pass", mark=attempt.pass_mark, count=count)
            self.status = (goal, at) if attempt.pass_mark else (at,)

    def other_actions(self) -> Iterable[AvailableAction]:
        if not (self.attempt and self.attempt.stage == "number"):
            return
        yield AvailableAction("0–9 −", Phrase("drills.type"))
        for sign in KEYPAD if self.look.large else ():
            binding = ActionBinding("", f"type('{sign}')")
            yield AvailableAction("", Phrase("files.reason", reason=sign), binding, button=True)

    def describe(self, action: AvailableAction) -> AvailableAction:
        view = self.attempt.exercise.view if self.attempt else None
        if view and action.name in ANSWERS[Question.PLAY]:
            shown = not (action.refusal and view.rules.for_points)
            return replace(action, label=move_label(view, Move(action.name)), button=shown)
        return action

    def availability(self, action: str, *parameters: Any) -> bool | Phrase:
        attempt = self.attempt
        stage = attempt and attempt.stage
        if action == "move":
            view = attempt.exercise.view if attempt and stage == "move" else None
            move = Move(parameters[0])
            return bool(view and move in view.answers) and ((view and view.answers[move]) or True)
        if action == "adjust" and self.look.large:
            return False
        if action == "chart":
            # A drill for a mark is done from memory.
            return bool(attempt and not attempt.pass_mark)
        if action in ("again", "finish"):
            return bool(attempt and stage == "over" and attempt.failed == (action == "again"))
        return stage == _STAGES[action] if action in _STAGES else super().availability(action)

    def on_mount(self) -> None:
        self.action_again()

    def on_screen_suspend(self) -> None:
        if self._timer:
            self._timer.pause()

    def on_screen_resume(self) -> None:
        if self._timer:
            self._timer.resume()

    def on_key(self, event: events.Key) -> None:
        """Digits are read as a text box reads them, so that any keyboard's will do."""
        attempt = self.attempt
        if attempt is None or attempt.stage != "number":
            return
        if event.key == "backspace":
            attempt.typed = attempt.typed[:-1]
        elif not (event.is_printable and attempt.type(event.character or "")):
            return
        event.stop()
        event.prevent_default()
        self._panel.refresh()

    def action_again(self) -> None:
        self.attempt = None
        self._show()
        in_background(self, "drill", self._prepare)

    def action_chart(self) -> None:
        if self.is_active:
            self.app.push_screen(ChartScreen(self._study))

    def action_finish(self) -> None:
        self.action_back()

    def action_pass_cards(self) -> None:
        if self.attempt and self.attempt.stage == "passing":
            self.attempt.passed_by += AT_ONCE
            self._show()

    def action_type(self, sign: str) -> None:
        if (attempt := self.attempt) and attempt.stage == "number":
            if sign == ERASE:
                attempt.typed = attempt.typed[:-1]
            else:
                attempt.type(sign)
            self._panel.refresh()

    def action_adjust(self, step: int) -> None:
        if attempt := self.attempt:
            typed = self._typed(attempt) or 0
            attempt.typed = figure(typed + step * attempt.exercise.step).replace("−", "-")
            self._panel.refresh()

    async def action_check(self) -> None:
        if self.attempt and (number := self._typed(self.attempt)) is not None:
            await self._answer(number)
        else:
            self.explain(Phrase("drills.type_first"))

    async def action_move(self, move: str) -> None:
        await self._answer(Move(move))

    async def action_choose(self, number: int) -> None:
        await self._answer(number)

    def action_next(self) -> None:
        if self.attempt and self.attempt.stage == "answered":
            self.attempt.go_on()
            self._show()

    async def _prepare(self) -> None:
        if not self._study.ready:
            await self._study.load(self.session)
        mark = self._topic.pass_mark if isinstance(self._topic, Lesson) else None
        self.attempt = DrillRun(await self._study.drill(self._topic), mark)
        self._show()

    def _typed(self, attempt: DrillRun) -> float | None:
        return read_number(attempt.typed) if attempt.typed.strip("+-.") else None

    async def _answer(self, given: Answer) -> None:
        attempt, topic = self.attempt, self._topic
        if attempt is None or attempt.stage not in ("move", "number", "choice"):
            return
        exercise = attempt.exercise
        attempt.given.append(given)
        self._show()
        if exercise.cell:
            await self._study.keep_answer(exercise.cell, exercise.accepts(given))
        if isinstance(topic, Lesson) and len(attempt.given) == len(attempt.exercises):
            await self._study.keep_mark(topic, sum(attempt.results))

    def _show(self) -> None:
        attempt, felt = self.attempt, self._felt
        stage = attempt and attempt.stage
        felt.attempt = self._panel.attempt = attempt
        felt.snapshot = static_snapshot(
            self._study.rules, attempt.exercise.view if attempt else None
        )
        felt.caption = None if attempt else Caption(self.look.words("app.thinking"))
        asks = bool(attempt and attempt.exercise.question)
        self.set_class(stage == "over", "-over")
        self.set_class(stage == "answered", "-answered")
        self.set_class(asks and stage != "answered", "-asking")
        self.set_class(stage == "number", "-typing")
        felt.refresh()
        self._panel.refresh()
        self.relabel()
        self.refresh_actions()
        self._start_timer()

    def _start_timer(self) -> None:
        """Cards go by unasked, and so does a right answer. A wrong one waits to be read."""
        attempt, preferences = self.attempt, self.look.preferences
        if self._timer:
            self._timer.stop()
            self._timer = None
        if attempt is None or preferences.display.reduced_motion:
            return
        if attempt.stage == "passing":
            self._timer = self.set_timer(_SLOWEST - _QUICKER * attempt.at, self.action_pass_cards)
        elif attempt.stage == "answered" and attempt.given[-1] == attempt.exercise.answer:
            self._timer = self.set_timer(
                max(preferences.pace.result_ms / 1000, 0.3), self.action_next
            )
