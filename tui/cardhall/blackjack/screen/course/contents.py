"""The course's front page: the lessons, what is due, and the chart filling in."""

from collections.abc import Iterable
from typing import Any, ClassVar

from textual.binding import BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.widget import Widget

from cardhall.blackjack.course.lessons import Lesson
from cardhall.blackjack.screen.course.drill import DrillScreen
from cardhall.blackjack.screen.course.lesson import LessonScreen
from cardhall.blackjack.screen.course.previews import draw_preview
from cardhall.blackjack.screen.course.study import MIXED_SIZE, Practice, Study
from cardhall.blackjack.screen.course.whole_chart import ChartScreen
from cardhall.core.language import Phrase
from cardhall.session.session import Session
from cardhall.ui import navigation as nav
from cardhall.ui.available_actions import AvailableAction, rebindable
from cardhall.ui.background import in_background
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.fitted import spread, styled
from cardhall.ui.screens.page import Page
from cardhall.ui.stylesheets import stylesheet
from cardhall.ui.widgets.painted import Picture
from cardhall.ui.widgets.row_list import RowList

Row = Lesson | Practice


class LessonList(RowList[Row]):
    def __init__(self, study: Study) -> None:
        super().__init__()
        self._study = study

    def heading(self) -> tuple[str, str]:
        lessons = [row for row in self.rows if isinstance(row, Lesson)]
        passed = sum(map(self._study.passed, lessons))
        note = self.look.words("course.passed", passed=passed, count=len(lessons))
        return self.look.words("course.lessons"), note if lessons else ""

    def when_empty(self) -> str:
        return self.look.words("app.thinking")

    def lay_out(self, row: Row, room: int) -> Content:
        study, words = self._study, self.look.words
        name = words(f"course.name.{row}")
        if row is Practice.DUE:
            due = styled(words("course.due", count=len(study.due)), "bold $accent")
            return spread(room, styled(f" ★  {name}", "bold $accent"), due)
        if row is Practice.MIXED:
            return styled(f" ◆  {name}", room=room)
        number = [each for each in self.rows if isinstance(each, Lesson)].index(row) + 1
        best = f"{study.marks[row].best}/{row.questions}" if row in study.marks else ""
        passed = study.passed(row)
        mark = styled(f"{best} ✓", "$success") if passed else styled(f"{best}  ", "$text-muted")
        return spread(room, styled(f"{number:2}  ", "$text-muted") + styled(name), mark)


class CourseScreen(Page):
    DEFAULT_CSS = stylesheet(__file__)
    BINDINGS: ClassVar[list[BindingType]] = [
        rebindable("deal", "open", "course.open"),
        rebindable("chart", label="blackjack_ui.actions.show_chart"),
        rebindable("other_drill", label="drills.counting"),
    ]

    place = "drills"
    WIDE = 76

    def __init__(self, study: Study) -> None:
        super().__init__()
        self._study = study
        self._list = LessonList(study)
        self._about = Picture(self._draw_about, id="about")
        self._passed: list[Lesson] | None = None

    def body(self) -> Iterable[Widget]:
        yield Horizontal(self._list, self._about)

    def relabel(self) -> None:
        study, words = self._study, self.look.words
        self.title = words("course.title", table=study.preset.text("name", words))
        if study.ready:
            known, cells = sum(study.known.values()), len(study.course.chart.cells)
            self.status = (words("course.known", known=known, cells=cells),)
        self._about.refresh()

    def other_actions(self) -> Iterable[AvailableAction]:
        yield AvailableAction("↑↓", Phrase("course.choose"))

    def availability(self, action: str, *parameters: Any) -> bool | Phrase:
        if action == "other_drill":
            return Lesson.RUNNING in self._list.rows
        return self._study.ready if action in ("open", "chart") else super().availability(action)

    def on_mount(self) -> None:
        self._list.set_rows([])
        in_background(self, "course", self._load)

    def on_screen_resume(self) -> None:
        if self._study.ready:
            self._list_lessons()

    def on_option_list_option_highlighted(self) -> None:
        self._about.refresh()

    def on_row_list_selected(self, message: RowList.Selected) -> None:
        if self.is_active:
            row, study = message.row, self._study
            self.app.push_screen(
                LessonScreen(study, row) if isinstance(row, Lesson) else DrillScreen(study, row)
            )

    def action_open(self) -> None:
        self._list.action_select()

    def action_other_drill(self) -> None:
        self.on_row_list_selected(RowList.Selected(Lesson.RUNNING))

    def action_chart(self) -> None:
        if self.is_active:
            self.app.push_screen(ChartScreen(self._study))

    async def _load(self) -> None:
        await self._study.load(self.session)
        self._list_lessons()
        await self._study.read_habits()

    def _list_lessons(self) -> None:
        """The cursor goes to what is next: at the start, and after a pass or a review."""
        study, was = self._study, self._list.current
        lessons = study.course.lessons
        rows: list[Row] = [*[Practice.DUE] * bool(study.due), *lessons, Practice.MIXED]
        passed = list(filter(study.passed, lessons))
        ahead = rows[rows.index(was) :] if was in rows else rows
        to_do = next(row for row in ahead if row not in passed)
        self._list.set_rows(
            rows, rows.index(ahead[0] if was in rows and passed == self._passed else to_do)
        )
        self._passed = passed
        self.relabel()
        self.refresh_actions()

    def _draw_about(self, canvas: Canvas, picture: Picture) -> None:
        study, look, row = self._study, picture.look, self._list.current
        theme, words = look.theme, look.words
        inside = picture.panel(canvas, words(f"course.name.{row}") if row else "").inset(1)
        if row is None:
            return
        y = inside.paragraph(0, words(f"course.about.{row}", size=MIXED_SIZE), theme.text)
        if isinstance(row, Lesson):
            mark = words("course.pass_mark", mark=row.pass_mark, count=row.questions)
            y = inside.paragraph(y, mark, theme.good if study.passed(row) else theme.muted)
        days = study.days_to_review
        if days is not None and days > 0:
            inside.line(inside.height - 1, words("course.next_review", count=days), theme.muted)
            inside = inside.area(0, 0, inside.width, inside.height - 1)
        draw_preview(inside.below(y + 1), look, study, row)


async def open_course(session: Session, request: nav.OpenActivity) -> Page:
    study = Study(request.preset)
    return DrillScreen(study, request.habit) if request.habit else CourseScreen(study)
