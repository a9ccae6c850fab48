"""The preset editor: change a rule, and see at once what it does to the odds."""

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial

from textual.containers import Container
from textual.widget import Widget

from cardhall.game import Rules
from cardhall.language import Phrase
from cardhall.settings import preset_files
from cardhall.settings.folders import stamp
from cardhall.settings.keys import Key, build, keys_of, values_of
from cardhall.settings.presets import Preset, Presets
from cardhall.ui.background import in_background
from cardhall.ui.canvas import Canvas
from cardhall.ui.faces import face_of
from cardhall.ui.offers import Offer, hint, offer
from cardhall.ui.screens.dialogs import Ask, Choose
from cardhall.ui.screens.page import Page
from cardhall.ui.text import percent
from cardhall.ui.widgets.form import Field, Form
from cardhall.ui.widgets.picture import Picture


@dataclass(frozen=True)
class Effect:
    """What the latest change did. Edges are the house's."""

    edge: float
    change: float | None
    moved: list[Phrase]


class EditorScreen(Page):
    DEFAULT_CSS = """
    EditorScreen > Container { height: 1fr; layout: horizontal; }
    EditorScreen Form { width: 1fr; height: 1fr; }
    EditorScreen #effect { width: 27; height: 1fr; }
    EditorScreen.-wide #effect { width: 56; }
    EditorScreen.-narrow > Container { layout: vertical; }
    EditorScreen.-narrow #effect { width: 1fr; height: 5; }
    EditorScreen #help { height: 2; }
    """
    place = "form"

    def __init__(self, presets: Presets, preset: Preset) -> None:
        super().__init__()
        self._presets, self._preset = presets, preset
        self.rules = preset.rules
        self.form = Form("editor.rules")
        self._effect_panel = Picture(self._draw_effect, id="effect")
        self._help = Picture(self.form.draw_help, id="help")
        self._stamp = stamp(*preset.files[:1])
        self._sound = preset.rules
        """The last rules that held no contradiction."""
        self._effect: Effect | None = None
        self._working = True

    def body(self) -> Iterable[Widget]:
        yield Container(self.form, self._effect_panel)
        yield self._help

    def heading(self) -> tuple[str, tuple[str, ...]]:
        words = self.look.words
        unsaved = (words("editor.unsaved"),) if self.rules != self._preset.rules else ()
        return words("editor.title", table=self._preset.text("name", words)), unsaved

    def own_offers(self) -> list[Offer]:
        save = replace(offer("save", self._save), refusal=next(iter(self._clashes()), None))
        return [save, hint("↑↓", "form.choose"), hint("←→", "form.change")]

    def hesitation(self) -> str | None:
        return self.look.words("editor.discard") if self.rules != self._preset.rules else None

    def show(self) -> None:
        keys = keys_of(type(self.rules)).values()
        # The rules first: they are what people come for.
        ordered = sorted((k for k in keys if k.name != "game"), key=lambda key: "." not in key.name)
        self.form.rows = [self._field(key) for key in ordered]
        self._help.repaint()
        self._effect_panel.repaint()
        super().show()

    def on_mount(self) -> None:
        in_background(self, "effect", partial(self._work_out, None, self.rules))

    def on_row_list_moved(self) -> None:
        self._help.repaint()

    def on_form_changed(self, message: Form.Changed) -> None:
        values = values_of(self.rules) | {message.field.key.name: message.value}
        self.rules = build(type(self.rules), values)
        if not self._clashes():
            before, self._sound, self._working = self._sound, self.rules, True
            in_background(self, "effect", partial(self._work_out, before, self.rules))
        self.show()

    def _clashes(self) -> list[Phrase]:
        found = self._preset.game.contradictions(self.rules)
        return [Phrase("hands.at_key", key=key, reason=reason) for key, reason in found]

    def _field(self, key: Key) -> Field:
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
            game, compare = self._preset.game, face_of(after).strategy_changes
            if (ev := game.edge(after)) is None:
                return None
            was = game.edge(before) if before else None
            moved = compare(before, after) if before and compare else []
            return Effect(-ev, None if was is None else ev - was, moved)

        # A held arrow key would otherwise leave a queue of analyses that nobody waits for.
        await asyncio.sleep(0.1 if before else 0)
        self._effect, self._working = await asyncio.to_thread(effect), False
        self._effect_panel.repaint()

    def _save(self) -> None:
        words, preset = self.look.words, self._preset
        if (
            preset.built_in
            or not preset.files
            or (self.session.served and preset.key not in self._presets.own())
        ):
            self._ask_name()
            return
        choices = [
            (words("editor.save_over", name=preset.files[0].name), self._save_over),
            (words("editor.save_new"), self._ask_name),
        ]
        self.hall_app.ask(Choose(words("actions.save"), choices), lambda chosen: chosen[0]())

    def _ask_name(self) -> None:
        words = self.look.words
        save = partial(preset_files.save_as_new, self._presets, rules=self.rules, base=self._preset)
        question = Ask(words("editor.save_new"), words("editor.ask_name"), save, longest=40)
        self.hall_app.ask(question, lambda saved: self._offer_to_play(saved, []))

    def _save_over(self) -> None:
        edited = stamp(*self._preset.files[:1]) != self._stamp
        saved = preset_files.save_over(self._presets, self._preset, self.rules)
        self._offer_to_play(saved, [Phrase("editor.edited_meanwhile")] if edited else [])

    def _offer_to_play(self, saved: Preset, notes: list[Phrase]) -> None:
        self._preset, self.rules, self._stamp = saved, saved.rules, stamp(saved.files[0])
        self.hall_app.last_preset = saved.key
        self.show()
        said = [Phrase("editor.saved", name=saved.files[0].name), *notes]
        text = " ".join(map(self.look.words, said))
        self.hall_app.confirm(text, "editor.play_now", partial(self.hall_app.sit, saved))

    def _draw_effect(self, canvas: Canvas, picture: Picture) -> None:
        look, effect = picture.look, self._effect
        theme, words = look.theme, look.words
        text = picture.panel(canvas, words("editor.effect")).inset(1)
        if clashes := self._clashes():
            text.paragraph(0, "\n".join(f"✗ {words(clash)}" for clash in clashes), theme.bad)
        elif self._working:
            text.paragraph(0, words("twentyone.coach.thinking"), theme.muted)
        elif effect is None:
            rules = self._preset.game.summary(self.rules)
            text.paragraph(0, "\n".join(f"• {words(rule)}" for rule in rules), theme.text)
        else:
            text.text(0, 0, words("editor.edge"), theme.text)
            text.right(0, percent(effect.edge, 3, signed=False), theme.accent, bold=True)
            self._draw_change(text.below(1 + (text.height > 6)), effect)

    def _draw_change(self, text: Canvas, effect: Effect) -> None:
        look, words = self.look, self.look.words
        if effect.change is None:
            text.paragraph(0, words("editor.try_one"), look.theme.muted)
            return
        change = round(effect.change, 5)
        kind = "gains" if change > 0 else "costs" if change < 0 else "same"
        y = text.paragraph(
            0, words(f"editor.{kind}", amount=f"{abs(change):.3%}"), look.tone(change)
        )
        y += text.height > 6
        y = text.paragraph(y, words("editor.moved", count=len(effect.moved)), look.theme.muted)
        if y < text.height:
            text.paragraph(y, "\n".join(map(words, effect.moved)), look.theme.text)
