"""The preset editor: one text, as a form and as TOML, with what each change does to the odds."""

import asyncio
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, ClassVar, TypeVar

from msgspec.structs import replace
from textual import events, on
from textual.binding import BindingType
from textual.containers import Container
from textual.widget import Widget
from textual.widgets import OptionList, Static

from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase, named
from cardhall.protocol import messages as to
from cardhall.settings.draft import Checked, Draft
from cardhall.settings.keys import FileKey, Value, build, keys_of, values_of
from cardhall.settings.preset_files import help_for, ready_made
from cardhall.settings.presets import Preset
from cardhall.ui import navigation as nav
from cardhall.ui.available_actions import ActionBinding, AvailableAction, rebindable
from cardhall.ui.background import in_background
from cardhall.ui.drawing.blocks import Block, paragraph
from cardhall.ui.drawing.fitted import prose
from cardhall.ui.drawing.look import key_label
from cardhall.ui.screens.editor_effect import EffectPanel
from cardhall.ui.screens.page import Page
from cardhall.ui.stylesheets import stylesheet
from cardhall.ui.widgets.dialogs import Ask, Choose, Tell
from cardhall.ui.widgets.form import Field, Form
from cardhall.ui.widgets.toml_view import LONGEST_TEXT, MOST_PARTS, TomlView, fits

T = TypeVar("T")

# Seconds of quiet before the text is checked.
FORM_PAUSE, TYPING_PAUSE = 0.1, 0.25
TOO_LONG = Phrase("editor.too_long", count=LONGEST_TEXT, parts=MOST_PARTS)


class EditorScreen(Page):
    """The document is the text as last typed, with the changes made in the form since then."""

    DEFAULT_CSS = stylesheet(__file__)
    BINDINGS: ClassVar[list[BindingType]] = [
        rebindable("save"),
        ActionBinding("tab,shift+tab", "other_view", "editor.to_text"),
    ]

    place = "form"

    def __init__(self, draft: Draft, opened: Checked) -> None:
        super().__init__()
        self.form, self.toml = Form("editor.rules"), TomlView()
        self._effect, self._help = EffectPanel(), Static(id="help")
        self._draft = draft
        self._checked = opened
        self._typed = opened.text
        self._changes: dict[str, Value] = {}
        self._rules = self._saved_rules = opened.rules or draft.preset.rules
        """What the form shows, which is ahead of the check."""
        self._shown = ""
        """The TOML view's text when it was last looked at."""

    def body(self) -> Iterable[Widget]:
        yield Container(self.form, self.toml, self._effect)
        yield self._help

    def relabel(self) -> None:
        words = self.look.words
        self.title = words("editor.title", table=self._draft.preset.text("name", words))
        self.status = (words("editor.unsaved"),) if self._unsaved else ()
        self._effect.relabel()
        keys = [key for key in keys_of(type(self._rules)).values() if key.name != "game"]
        # Lists and tables first, where they are seen; the name and description last.
        keys.sort(key=lambda key: (key.single, key.single and "." not in key.name))
        cursor = None if self.form.rows else sum(not key.single for key in keys)
        if (rows := [self._field(key) for key in keys]) != self.form.rows:
            self.form.set_rows(rows, cursor)
        self._show_help()

    def other_actions(self) -> Iterable[AvailableAction]:
        if self.has_class("-narrow"):
            return []
        if self._in_text:
            return [AvailableAction("^z", Phrase("editor.undo"))]
        return [AvailableAction("←→", Phrase("form.change"))]

    def describe(self, action: AvailableAction) -> AvailableAction:
        """In the text, a key that types a character does nothing else."""
        if self._in_text and action.label.key == "editor.to_text":
            return replace(action, label=Phrase("editor.to_form"))
        if self._in_text and action.name:
            keys = [key for key in self.look.preferences.keys_for(action.name) if len(key) > 1]
            return replace(action, key=key_label(keys[0])) if keys else action
        return action

    def availability(self, action: str, *parameters: Any) -> bool | Phrase:
        if action == "other_view" and self.toml.disabled:
            return TOO_LONG
        return super().availability(action)

    def help_blocks(self) -> list[Block]:
        return [*super().help_blocks(), paragraph("editor.help")]

    def leave_warning(self) -> str | None:
        return self.look.words("editor.discard") if self._unsaved else None

    def on_mount(self) -> None:
        self._take(self._checked, to_view=True)
        if self._checked.faults:
            self._show_line(self._checked.faults[0].line)

    def on_resize(self, event: events.Resize) -> None:
        self.call_later(self.refresh_actions)

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        self.set_class(event.widget is self.toml, "-text")
        self.refresh_actions()
        self._show_help()

    @on(OptionList.OptionHighlighted)
    @on(TomlView.SelectionChanged)
    def _show_help(self) -> None:
        said = self.form.current.help if self.form.current else None
        if self._in_text:
            key = self._checked.key_at(self.toml.line)
            said = help_for(self._rules.game, key) if key else Phrase("editor.typing")
        self._help.update(prose(self.look.words(said) if said else ""), layout=False)

    def on_form_changed(self, message: Form.Changed) -> None:
        if self._checked.rules is None or message.field.key.name not in values_of(self._rules):
            self.explain(Phrase("editor.mend_first"))
            return
        change = {message.field.key.name: message.value}
        self._changes = self._changes | change
        self._rules = build(type(self._rules), values_of(self._rules) | change)
        self._check_soon(FORM_PAUSE)
        self.relabel()

    def on_text_area_changed(self) -> None:
        self._notice_typing()
        self.status = (self.look.words("editor.unsaved"),) if self._unsaved else ()
        self._check_soon(TYPING_PAUSE)

    def on_toml_view_full(self) -> None:
        self.explain(TOO_LONG)

    async def on_form_opened(self, message: Form.Opened) -> None:
        """A list or a table is edited as TOML: one that is there, is well known, or is new."""
        key, words = message.field.key, self.look.words
        if not self._opens(key, await self._check()):
            return
        value: Any = key.value_in(self._rules)
        if key.entry:
            choices = [(getattr(value[entry], "name", "") or entry, entry) for entry in value]
            known = await asyncio.to_thread(ready_made, key)
            choices += [(f"+ {words(named(known[e][0]))}", e) for e in known if e not in value]
            question = Choose(words(message.field.label), [*choices, (words("editor.example"), "")])
            question.open(self, partial(self.call_later, self._edit_as_text, key))
        else:
            await self._edit_as_text(key, "")

    def action_other_view(self) -> None:
        if self._in_text:
            self.remove_class("-text")
            self.set_focus(self.form)
        elif faults := self._checked.faults:
            self._show_line(faults[0].line)
        else:
            self._show_line(None)

    async def action_save(self) -> None:
        words, file = self.look.words, self._draft.file
        if faults := (await self._check()).faults:
            self.explain(Phrase("editor.not_yet", reason=faults[0].reason))
        elif file is None:
            self._ask_name()
        else:
            choices = [
                (words("editor.save_over", name=file.name), self._save_over),
                (words("editor.save_new"), self._ask_name),
            ]
            Choose(words("actions.save"), choices).open(self, lambda save: save())

    @property
    def _in_text(self) -> bool:
        return self.has_class("-text")

    @property
    def _unsaved(self) -> bool:
        return self._typed != self._draft.text or self._rules != self._saved_rules

    def _field(self, key: FileKey) -> Field:
        game, table = self._rules.game, key.name.rpartition(".")[0]
        value: Any = key.value_in(self._rules)
        if key.single:
            label = f"{game}.labels.{key.name}" if table else f"editor.{key.name}"
            section = f"{game}.tables.{table}" if table else "editor.about"
        else:
            label, section = f"{game}.labels.{key.name}", "editor.extras"
        return Field(
            key,
            value if key.single else len(value),
            Phrase(label),
            help_for(game, key),
            Phrase(section),
            changed=game != self._saved_rules.game or value != key.value_in(self._saved_rules),
        )

    def _notice_typing(self) -> None:
        if (text := self.toml.text) != self._shown:
            self._typed, self._shown, self._changes = text, text, {}

    def _check_soon(self, pause: float) -> None:
        async def check() -> None:
            await asyncio.sleep(pause)
            await self._check()

        in_background(self, "check", check)

    async def _check(self) -> Checked:
        """Bring both views and the panel up to date with everything done so far."""
        while True:
            self._notice_typing()
            text, changes = self._typed, self._changes
            checked = await self._attempt(partial(self._draft.check, text, changes))
            self._notice_typing()
            if checked is None:
                # The text cannot take these changes, so the form goes back to what the text says.
                self._changes = {}
            elif (text, changes) == (self._typed, self._changes):
                self._take(checked, to_view=bool(changes))
                return checked

    def _take(self, checked: Checked, *, to_view: bool) -> None:
        self._checked, self._rules = checked, checked.rules or self._rules
        if to_view and checked.text != self._shown:
            self.toml.disabled = not fits(checked.text)
            self.toml.show("" if self.toml.disabled else checked.text)
            self._shown = self.toml.text
        self.toml.mark({fault.line for fault in checked.faults if fault.line})
        self._effect.follow(checked.rules, checked.faults)
        self.relabel()

    def _start_from(self, checked: Checked) -> None:
        self._typed, self._changes = checked.text, {}
        self._take(checked, to_view=True)

    def _show_line(self, line: int | None) -> None:
        if not self.toml.disabled:
            self.add_class("-text")
            self.set_focus(self.toml)
        if line:
            self.call_after_refresh(self.toml.go_to, line)

    def _opens(self, key: FileKey, now: Checked) -> bool:
        """The text may have been spoilt, or given to another game, since the form was drawn."""
        if now.rules is None or key.name not in keys_of(type(now.rules)):
            self.explain(Phrase("editor.mend_first"))
        elif self.toml.disabled:
            self.explain(TOO_LONG)
        else:
            return True
        return False

    async def _edit_as_text(self, key: FileKey, entry: str) -> None:
        now = await self._check()
        reveal = partial(self._draft.reveal, now, key, entry, self.look.words)
        if self._opens(key, now) and (found := await self._attempt(reveal)):
            self._start_from(found[0])
            self._show_line(found[1])

    async def _attempt(self, work: Callable[[], T]) -> T | None:
        try:
            return await self._read(work)
        except CardhallError as error:
            self.app.post_message(nav.Report(error))
            return None

    async def _read(self, work: Callable[[], T]) -> T:
        return await self.session.library.read(work, max(self._typed, self._draft.text, key=len))

    def _ask_name(self) -> None:
        words = self.look.words

        async def save(name: str) -> Preset:
            return await self._read(partial(self._draft.save_as, name, self._checked.text))

        question: Ask[Preset] = Ask(
            words("editor.save_new"), words("editor.ask_name"), save, "", 60
        )
        question.open(self, lambda saved: self.call_later(self._offer_to_play, saved, False))

    async def _save_over(self) -> None:
        typed = self._typed != self._draft.text
        if done := await self._attempt(partial(self._draft.save_over, self._checked, typed=typed)):
            self.call_later(self._offer_to_play, *done)

    async def _offer_to_play(self, saved: Preset, merged: bool) -> None:
        if not (opened := await self._attempt(partial(Draft.open, self.session.presets, saved))):
            return
        self._draft, self._saved_rules, words = opened[0], saved.rules, self.look.words
        self.app.last_preset = saved.key
        self.session.hall.tell(to.PresetSaved())
        self._start_from(opened[1])
        notes = [Phrase("editor.edited_meanwhile")] * merged
        said = " ".join(map(words, [Phrase("editor.saved", name=saved.files[0].name), *notes]))
        question = Tell(words("editor.play_now"), said, "editor.play_now")
        question.open(self, lambda _: self.app.post_message(nav.Sit(saved)))
