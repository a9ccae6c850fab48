"""The preset editor: change a rule, and see at once what it does to the odds."""

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

from textual.binding import BindingType
from textual.containers import Container
from textual.content import Content
from textual.reactive import var
from textual.widget import Widget
from textual.widgets import Static

from cardhall.errors import CardhallError
from cardhall.game import Rules
from cardhall.language import Phrase
from cardhall.settings import preset_files
from cardhall.settings.folders import stamp
from cardhall.settings.keys import FileKey, build, keys_of, values_of
from cardhall.settings.presets import Preset
from cardhall.ui import navigation as nav
from cardhall.ui.background import in_background
from cardhall.ui.fitted import Fitted, prose, spread, styled, tone, wrapped
from cardhall.ui.game_ui import game_ui
from cardhall.ui.offers import Offer, rebindable
from cardhall.ui.screens.page import Page
from cardhall.ui.stylesheets import stylesheet
from cardhall.ui.text import percent
from cardhall.ui.widgets.dialogs import Ask, Choose, Tell
from cardhall.ui.widgets.form import Field, Form
from cardhall.ui.widgets.text_panel import TextPanel


@dataclass(frozen=True)
class Effect:
    """What the latest change did. Edges are the house's."""

    edge: float
    change: float | None
    moved: list[Phrase]


class EditorScreen(Page):
    DEFAULT_CSS = stylesheet(__file__)
    BINDINGS: ClassVar[list[BindingType]] = [rebindable("save")]

    place = "form"
    rules: var[Rules] = var(Rules(game=""), init=False)

    def __init__(self, preset: Preset) -> None:
        super().__init__()
        self.set_reactive(EditorScreen.rules, preset.rules)
        self.form = Form("editor.rules")
        self._preset = preset
        self._effect_panel, self._help = TextPanel(id="effect"), Static(id="help")
        self._stamp = stamp(*preset.files[:1])
        self._valid = preset.rules
        """The last rules that held no contradiction."""
        self._effect: Effect | None = None
        self._working = True

    def body(self) -> Iterable[Widget]:
        yield Container(self.form, self._effect_panel)
        yield self._help

    def relabel(self) -> None:
        words = self.look.words
        self.title = words("editor.title", table=self._preset.text("name", words))
        self.status = (words("editor.unsaved"),) if self.rules != self._preset.rules else ()
        self._effect_panel.update(words("editor.effect"), Fitted(self._lay_out_effect))
        keys = keys_of(type(self.rules)).values()
        # The rules first: they are what people come for.
        ordered = sorted(
            (k for k in keys if k.single and k.name != "game"), key=lambda key: "." not in key.name
        )
        self.form.set_rows([self._field(key) for key in ordered])

    def other_offers(self) -> Iterable[Offer]:
        yield Offer("↑↓", Phrase("form.choose"))
        yield Offer("←→", Phrase("form.change"))

    def availability(self, action: str, *parameters: Any) -> bool | Phrase:
        return (
            next(iter(self._clashes()), True) if action == "save" else super().availability(action)
        )

    def leave_warning(self) -> str | None:
        return self.look.words("editor.discard") if self.rules != self._preset.rules else None

    def watch_rules(self, rules: Rules) -> None:
        if not self._clashes():
            before, self._valid, self._working = self._valid, rules, True
            in_background(self, "effect", partial(self._work_out, before, rules))
        self.relabel()
        self.refresh_offers()

    def on_mount(self) -> None:
        in_background(self, "effect", partial(self._work_out, None, self.rules))

    def on_option_list_option_highlighted(self) -> None:
        if field := self.form.current:
            self._help.update(prose(self.look.words(field.help)), layout=False)

    def on_form_changed(self, message: Form.Changed) -> None:
        values = values_of(self.rules) | {message.field.key.name: message.value}
        self.rules = build(type(self.rules), values)

    def _clashes(self) -> list[Phrase]:
        found = self._preset.game.contradictions(self.rules)
        return [Phrase("hands.at_key", key=key, reason=reason) for key, reason in found]

    def _field(self, key: FileKey) -> Field:
        game, table = self.rules.game, key.name.rpartition(".")[0]
        value = key.value_in(self.rules)
        return Field(
            key,
            value,
            Phrase(f"{game}.labels.{key.name}" if table else f"editor.{key.name}"),
            preset_files.help_for(game, key),
            Phrase(f"{game}.tables.{table}" if table else "editor.about"),
            changed=value != key.value_in(self._preset.rules),
        )

    async def _work_out(self, before: Rules | None, after: Rules) -> None:
        def effect() -> Effect | None:
            game, compare = self._preset.game, game_ui(after.game).strategy_changes
            if (ev := game.edge(after)) is None:
                return None
            was = game.edge(before) if before else None
            moved = compare(before, after) if before and compare else []
            return Effect(-ev, None if was is None else ev - was, moved)

        # A held arrow key would otherwise leave a queue of analyses that nobody waits for.
        await asyncio.sleep(0.1 if before else 0)
        self._effect, self._working = await asyncio.to_thread(effect), False
        self._effect_panel.update(self.look.words("editor.effect"), Fitted(self._lay_out_effect))

    def action_save(self) -> None:
        words, preset, session = self.look.words, self._preset, self.session
        another_persons = session.served and preset.key not in session.presets.own()
        writable = preset.files and preset_files.may_replace(session.presets, preset.files[0])
        if preset.for_everyone or not writable or another_persons:
            self._ask_name()
            return
        choices = [
            (words("editor.save_over", name=preset.files[0].name), self._save_over),
            (words("editor.save_new"), self._ask_name),
        ]
        Choose(words("actions.save"), choices).open(self, lambda chosen: chosen[0]())

    def _ask_name(self) -> None:
        words, presets = self.look.words, self.session.presets
        save = partial(preset_files.save_as_new, presets, rules=self.rules, base=self._preset)
        read = partial(asyncio.to_thread, save)
        question: Ask[Preset] = Ask(
            words("editor.save_new"), words("editor.ask_name"), read, "", 60
        )
        question.open(self, lambda saved: self._offer_to_play(saved, []))

    async def _save_over(self) -> None:
        presets = self.session.presets
        edited = stamp(*self._preset.files[:1]) != self._stamp
        try:
            saved = await asyncio.to_thread(
                preset_files.save_over, presets, self._preset, self.rules
            )
        except CardhallError as error:
            self.request(nav.Report(error))
        else:
            self._offer_to_play(saved, [Phrase("editor.edited_meanwhile")] if edited else [])

    def _offer_to_play(self, saved: Preset, notes: list[Phrase]) -> None:
        self._preset, self._stamp, words = saved, stamp(saved.files[0]), self.look.words
        self.app.last_preset, self.rules = saved.key, saved.rules
        self.relabel()
        said = " ".join(map(words, [Phrase("editor.saved", name=saved.files[0].name), *notes]))
        offer = Tell(words("editor.play_now"), said, "editor.play_now")
        offer.open(self, lambda _: self.app.post_message(nav.Sit(saved)))

    def _lay_out_effect(self, room: int) -> Content:
        words, effect = self.look.words, self._effect
        if clashes := self._clashes():
            return wrapped("\n".join(f"✗ {words(clash)}" for clash in clashes), room, "$error")
        if self._working:
            return wrapped(words("app.thinking"), room, "$text-muted")
        if effect is None:
            rules = self._preset.game.summary(self.rules)
            return wrapped("\n".join(f"• {words(rule)}" for rule in rules), room)
        edge = styled(percent(effect.edge, 3, signed=False), "bold $accent")
        parts = [spread(room, styled(words("editor.edge")), edge)]
        if effect.change is None:
            parts.append(wrapped(words("editor.try_one"), room, "$text-muted"))
        else:
            change = round(effect.change, 5)
            kind = "gains" if change > 0 else "costs" if change < 0 else "same"
            cost = words(f"editor.{kind}", amount=f"{abs(change):.3%}")
            moved = wrapped(words("editor.moved", count=len(effect.moved)), room, "$text-muted")
            cells = wrapped("\n".join(map(words, effect.moved)), room)
            parts += [wrapped(cost, room, tone(change)), moved + "\n" + cells]
        return Content("\n" if self.has_class("-narrow") else "\n\n").join(parts)
