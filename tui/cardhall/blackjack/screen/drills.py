"""The ways into the course."""

from cardhall.blackjack.screen.course.contents import CourseScreen
from cardhall.blackjack.screen.course.drill import DrillScreen
from cardhall.blackjack.screen.course.study import Study
from cardhall.blackjack.screen.course.whole_chart import ChartScreen
from cardhall.core.language import Phrase
from cardhall.settings.presets import Preset
from cardhall.ui.screens.page import Page


def open_drills(preset: Preset, habit: Phrase | None) -> Page:
    study = Study(preset)
    return DrillScreen(study, habit) if habit else CourseScreen(study)


def open_chart(preset: Preset) -> Page:
    return ChartScreen(Study(preset))
