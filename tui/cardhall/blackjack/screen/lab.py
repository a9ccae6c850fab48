"""The counting lab: `cardhall indices` and `cardhall simulate --ramp`, from a form."""

import asyncio
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any, ClassVar, cast

from msgspec.structs import replace
from textual import events
from textual.binding import BindingType
from textual.containers import Container
from textual.widget import Widget
from textual.widgets import Static

from cardhall.blackjack.coach.ramp import OWN_RAMP
from cardhall.blackjack.counting.systems import system_files
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.screen.lab_comparison import Comparison, Side
from cardhall.blackjack.screen.lab_panels import EdgePlot, Findings, IndexList, Results
from cardhall.blackjack.screen.lab_setup import Play, Setup, changed, fields, round_choices
from cardhall.blackjack.screen.lab_trial import Trial
from cardhall.blackjack.simulate import lab
from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase
from cardhall.session.session import Session
from cardhall.settings.folders import meant
from cardhall.settings.presets import DEFAULT_PRESET, Preset
from cardhall.ui import navigation as nav
from cardhall.ui.available_actions import ActionBinding, AvailableAction, rebindable
from cardhall.ui.background import in_background
from cardhall.ui.drawing.blocks import Block, heading, paragraph, terms
from cardhall.ui.drawing.fitted import prose
from cardhall.ui.screens.page import Page
from cardhall.ui.stylesheets import stylesheet
from cardhall.ui.widgets.form import Field, Form

MOST_TRIALS = 16
USUAL_UNITS = 1000
# A run of changes to the form starts work for only the last.
PAUSE_SECONDS = 0.15
VIEWS = ("setup", "results", "plot", "indices")
FIGURES = ("win", "sd", "n0", "score")


class LabScreen(Page):
    DEFAULT_CSS = stylesheet(__file__)
    BINDINGS: ClassVar[list[BindingType]] = [
        ActionBinding("tab", "next_view", "lab.screen.indices"),
        rebindable("save", "use", "lab.screen.use"),
    ]

    place = "form"

    def __init__(
        self,
        setup: Setup,
        tables: Mapping[str, Preset],
        choices: Mapping[str, Sequence[str]],
    ) -> None:
        super().__init__()
        self._setup, self._tables, self._choices = setup, tables, choices
        self._ramps: dict[str, str] = {}
        self._trials: dict[tuple[str, Play], Trial] = {}
        self._kept: Findings | None = None
        """What the form's setup is compared with."""
        self._findings = Findings.of(setup, self._trial())
        self._view = VIEWS[0]
        self._form, self._indices = Form("lab.screen.setup"), IndexList()
        self._results, self._plot = Results(), EdgePlot()
        self._comparison = Comparison()
        self._help, self._caution = Static(id="help"), Static(id="caution")

    def body(self) -> Iterable[Widget]:
        yield Container(
            Container(self._form, self._results, id="asked"),
            Container(self._plot, self._comparison, self._indices, id="found"),
        )
        yield from (self._help, self._caution)

    def relabel(self) -> None:
        words = self.look.words
        self.title = words("lab.title")
        self._form.set_rows(self._fields(self._findings))
        caution = "lab.assumes" if self.has_class("-wide") else "lab.screen.no_promise"
        self._caution.update(prose(words(caution)), layout=False)
        self._show()

    def help_blocks(self) -> list[Block]:
        figures = [(Phrase(f"lab.figure.{n}"), Phrase(f"lab.meaning.{n}")) for n in FIGURES]
        return [
            paragraph("lab.screen.help"),
            paragraph("help.form"),
            heading("lab.screen.results"),
            terms(figures),
            *map(
                paragraph,
                [*self._findings.notes, *self._findings.error_notes, Phrase("lab.assumes")],
            ),
            heading("lab.screen.indices"),
            paragraph("lab.screen.index_help"),
            paragraph("lab.note.gain"),
        ]

    def other_actions(self) -> Iterable[AvailableAction]:
        """A narrow footer keeps its room for Tab, the only way to the other panels."""
        if self.has_class("-narrow"):
            return
        if self._view == "setup":
            yield AvailableAction("←→", Phrase("form.change"))
            if self._form.current and self._form.current.typed:
                yield AvailableAction("enter", Phrase("form.type"))
        elif self._view == "indices":
            yield AvailableAction("↑↓", Phrase("help.scroll"))

    def describe(self, action: AvailableAction) -> AvailableAction:
        if action.binding and action.binding.action == "next_view":
            view = "compare" if self._kept and self._next_view() == "plot" else self._next_view()
            return replace(action, label=Phrase(f"lab.screen.{view}"))
        return action

    def availability(self, action: str, *parameters: Any) -> bool | Phrase:
        if action != "use":
            return super().availability(action, *parameters)
        trial = self._findings.trial
        if trial.rules.for_points or trial.fault:
            return False
        return Phrase("lab.screen.wait") if self._setup.best and not self._finished else True

    def action_use(self) -> None:
        system, ramp = self._setup.system, str(self._findings.ramp)
        self.request(
            nav.ChangeSettings({"aids.system": system, "aids.ramp": self._findings.setting})
        )
        self.app.tell(self.look.words("lab.screen.used", system=system, ramp=ramp))

    def action_next_view(self) -> None:
        self._set_view(self._next_view())

    def on_mount(self) -> None:
        self._start()

    def on_resize(self, event: events.Resize) -> None:
        self.call_later(self._follow_size)

    def on_descendant_focus(self) -> None:
        """The mouse can move the focus too."""
        if self.focused and not self.has_class("-narrow"):
            self._set_view("indices" if self.focused is self._indices else "setup")

    def on_option_list_option_highlighted(self) -> None:
        self._explain()

    def on_form_changed(self, message: Form.Changed) -> None:
        before = self._setup
        setup = replace(before, **{message.field.key.name: message.value})
        if setup.system != before.system:
            # One system's counts mean nothing in another.
            self._ramps[before.system] = before.ramp
            setup = replace(setup, ramp=self._ramps.get(setup.system, OWN_RAMP))
        self._setup = setup = changed(before, setup, self._rules_of(setup))
        self._kept = (self._kept or self._findings) if setup.compare else None
        self.set_class(setup.compare, "-comparing")
        self._findings = Findings.of(setup, self._trial())
        if (setup.table, setup.play, setup.rounds) != (before.table, before.play, before.rounds):
            self._start()
        self.relabel()

    @property
    def _finished(self) -> bool:
        return self._findings.trial.rounds >= self._setup.wanted_rounds

    def _rules_of(self, setup: Setup) -> BlackjackRules:
        return cast(BlackjackRules, self._tables[setup.table].rules)

    def _fields(self, found: Findings) -> list[Field]:
        table = self._tables[found.setup.table].text("name", self.look.words)
        return fields(found.setup, self._choices, table, bets=not found.trial.rules.for_points)

    def _trial(self) -> Trial:
        """Earlier ones are kept, so that going back to one takes no time."""
        setup = self._setup
        key = setup.table, setup.play
        trial = self._trials.pop(key, None) or Trial(self._rules_of(setup), setup.play)
        self._trials[key] = trial
        if len(self._trials) > MOST_TRIALS:
            del self._trials[next(iter(self._trials))]
        return trial

    def _start(self) -> None:
        in_background(self, "trial", partial(self._run, self._trial(), self._setup.wanted_rounds))

    async def _run(self, trial: Trial, rounds: int) -> None:
        def follow() -> None:
            self._findings = Findings.of(self._setup, trial)
            self._kept = self._kept and Findings.of(self._kept.setup, self._kept.trial)
            self._show()

        await asyncio.sleep(PAUSE_SECONDS)
        # Both get rough figures before either gets fine ones.
        for goal in (rounds // 10, rounds) if self._kept else (rounds,):
            await trial.run(self.session, goal, follow)
            if self._kept:
                await self._kept.trial.run(self.session, goal, follow)

    def _show(self) -> None:
        found, words = self._findings, self.look.words
        self._results.findings = self._plot.findings = found
        if kept := self._kept:
            self._comparison.sides = (
                Side(kept, self._fields(kept)),
                Side(found, self._fields(found)),
            )
        self._indices.follow(found)
        status = [words("lab.screen.done", rounds=f"{found.trial.rounds:,}")]
        if found.figures and self.has_class("-narrow"):
            win = lab.with_error(found.figures.win.times(100), 2, sign=True).replace(" ", "")
            status.append(f"{words('lab.figure.win')} {win}")
        self.status = tuple(status) if found.figures else ()
        self._explain()

    def _explain(self) -> None:
        """Says what the row under the cursor means."""
        field, found = self._form.current, self._findings
        if self._view == "indices" or field is None:
            said = self._indices.meaning
        elif field.key.name == "rounds" and self.session.served:
            said = Phrase("lab.screen.shared")
        elif field.key.name in ("best", "spread") and self._setup.best and found.figures:
            said = Phrase("lab.screen.best", ramp=str(found.ramp))
        elif field.key.name == "rounds_per_hour":
            said = lab.pace_note(self._setup.players)
        elif field.key.name == "ramp" and self._setup.ramp == OWN_RAMP and found.trial.indices:
            said = Phrase("lab.screen.own", ramp=str(found.ramp))
        else:
            said = field.help
        self._help.update(prose(self.look.words(said)), layout=False)
        self.refresh_actions()

    def _next_view(self) -> str:
        views = VIEWS if self.has_class("-narrow") else (VIEWS[0], VIEWS[-1])
        return (
            views[(views.index(self._view) + 1) % len(views)] if self._view in views else VIEWS[0]
        )

    def _set_view(self, view: str) -> None:
        self._view = view
        for each in VIEWS:
            self.set_class(each == view, f"-{each}")
        lists: dict[str, Widget] = {"setup": self._form, "indices": self._indices}
        self.set_focus(lists.get(view))
        self._show()

    def _follow_size(self) -> None:
        alone = self._view == "indices" or self.has_class("-narrow")
        self._set_view(self._view if alone else "setup")
        self.relabel()


async def open_lab(session: Session, request: nav.OpenActivity) -> LabScreen:
    """At that preset if its cards can be counted, and otherwise at the default one."""
    return LabScreen(
        *await asyncio.to_thread(_gather, session, await session.library.valid(), request.preset)
    )


def _gather(
    session: Session, presets: list[Preset], preset: Preset
) -> tuple[Setup, dict[str, Preset], dict[str, Sequence[str]]]:
    tables = {
        each.key: each
        for each in (*presets, preset)
        if isinstance(each.rules, BlackjackRules) and each.rules.decks
    }
    table = next((key for key in (preset.key, DEFAULT_PRESET, *tables) if key in tables), None)
    if table is None:
        raise CardhallError(Phrase("lab.refusal.infinite"))
    aids = session.preferences.aids
    systems = system_files(session.home.systems)
    rounds = round_choices(served=session.served)
    system = meant(aids.system, systems) or aids.system
    unit = cast(BlackjackRules, tables[table].rules).stakes.min
    bankroll = min(USUAL_UNITS * unit, 999_999_999)
    setup = Setup(
        table=table, system=system, ramp=aids.ramp, unit=unit, bankroll=bankroll, rounds=rounds[0]
    )
    choices: dict[str, Sequence[str]] = {"table": [*tables], "system": [*systems], "rounds": rounds}
    return setup, tables, choices
