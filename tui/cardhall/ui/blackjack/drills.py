"""The ways into the course."""

from cardhall.language import Phrase
from cardhall.settings.presets import Preset
from cardhall.ui.blackjack.course.contents import CourseScreen
from cardhall.ui.blackjack.course.drill import DrillScreen
from cardhall.ui.blackjack.course.study import Study
from cardhall.ui.blackjack.course.whole_chart import ChartScreen
from cardhall.ui.screens.page import Page


def open_drills(preset: Preset, habit: Phrase | None) -> Page:
    study = Study(preset)
    return DrillScreen(study, habit) if habit else CourseScreen(study)


def open_chart(preset: Preset) -> Page:
    return ChartScreen(Study(preset))
