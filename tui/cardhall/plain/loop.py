"""A stay at one table: tell what happened, ask what next, and give the answer to the hall."""

import asyncio
import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import TypeVar

from cardhall.errors import CardhallError, IllegalMove, quoted
from cardhall.game import Limits
from cardhall.hall.play import Play
from cardhall.hall.session import Session
from cardhall.history.ledger import TakenOver
from cardhall.language import Phrase
from cardhall.money import CHIP, spell
from cardhall.plain.console import Console
from cardhall.plain.voice import Lines, Question, Voice
from cardhall.settings.presets import Preset

T = TypeVar("T")
_WHOLE_NUMBER = re.compile(r"[0-9]{1,12}|[0-9]{1,3}(,[0-9]{3}){1,3}")


def _read_bet(typed: str) -> str | None:
    return typed.replace(",", "") if _WHOLE_NUMBER.fullmatch(typed) else None


class _Quit(Exception):
    pass


class Sitting:
    def __init__(self, session: Session, preset: Preset, console: Console) -> None:
        self._session = session
        self._console = console
        self._words = session.words
        self._player = session.guest.player
        self._table = self._in_the_hall(partial(session.sit, preset))
        # An unfinished hand keeps its game, whatever its preset's file says now.
        game = self._table.preset.rules.game
        self._voice: Voice = import_module(f"{__package__}.{game}").VOICE(session, self._table)
        self._preset_fault = ""
        self._told: tuple[Play | None, int] = None, 0

    def run(self) -> None:
        """Play until the player quits, presses Ctrl-C or has no more input."""
        try:
            with suppress(_Quit):
                self._greet()
                while True:
                    self._catch_up()
                    self._turn()
        except (EOFError, KeyboardInterrupt):
            self._console.say("")
        self._console.tell(self._farewell())

    def _greet(self) -> None:
        if self._session.settings_fault:
            self._report(self._session.settings_fault)
        self._console.say(self._rules_in_brief(), self._words("plain.how"))
        self._console.tell(self._voice.greeting())
        if self._table.in_play:
            self._console.say(self._words("plain.resumed"))

    def _turn(self) -> None:
        table, player = self._table, self._player
        if table.in_play and table.play:
            self._attempt(partial(table.move, player, self._ask(self._voice.question(table.play))))
            return
        self._reread_rules()
        if table.limits and table.is_broke(player):
            self._game_over(table.limits)
        else:
            bet = int(self._ask(self._next_round(table.limits)))
            self._reread_rules()
            self._attempt(partial(table.ready, player, bet))

    def _next_round(self, limits: Limits | None) -> Question:
        if limits is None:
            return Question(self._words("plain.deal"), dict.fromkeys(("", "deal", "y"), "0"))
        purse = self._table.purse(self._player)
        most = limits.nearest(purse.balance // CHIP)
        if most > purse.balance // CHIP:
            most -= limits.step
        usual = min(limits.nearest(purse.last_bet), most)
        prompt = self._words(
            "plain.bet",
            bankroll=spell(purse.balance),
            min=f"{limits.min:,}",
            max=f"{most:,}",
            bet=f"{usual:,}",
        )
        return Question(prompt, {"": str(usual)}, read=_read_bet)

    def _game_over(self, limits: Limits) -> None:
        words, voice = self._words, self._voice
        choices = [
            voice.choice(Phrase("twentyone.start_again"), "y"),
            voice.choice(Phrase("table.leave"), "n"),
        ]
        self._console.say(words("twentyone.game_over", chips=f"{limits.bankroll:,}"))
        prompt = words("plain.choose", choices=voice.commas(choices))
        if self._ask(Question(prompt, {"y": "y", "yes": "y", "n": "n", "no": "n"})) == "n":
            raise _Quit
        self._attempt(partial(self._table.start_again, self._player))

    def _ask(self, question: Question) -> str:
        asides = {"help": self._help, "?": self._help, "look": self._look, "l": self._look}
        while True:
            typed = self._console.ask(question.prompt)
            if typed in question.answers:
                return question.answers[typed]
            if aside := question.asides.get(typed) or asides.get(typed):
                self._console.tell(aside())
            elif answer := question.read(typed):
                return answer
            elif typed in ("quit", "exit", "q"):
                raise _Quit
            elif typed:
                self._console.say(self._words("plain.not_an_answer", found=quoted(typed)))

    def _attempt(self, act: Callable[[], object]) -> None:
        try:
            self._in_the_hall(act)
        except IllegalMove as error:
            self._console.say(self._words("plain.refused", reason=error.say(self._words)))
        except TakenOver:
            raise
        except CardhallError as error:
            self._report(error)

    def _in_the_hall(self, act: Callable[[], T]) -> T:
        """Bots need an event loop. It runs only while they think, so Ctrl-C ends a prompt."""

        async def act_and_wait() -> T:
            result = act()
            if table := self._session.guest.table:
                await table.bots_done()
            return result

        return asyncio.run(act_and_wait())

    def _catch_up(self) -> None:
        play, (known, told) = self._table.play, self._told
        if play:
            if play is not known:
                told = 0
                self._console.say("", self._words("plain.round", number=play.number))
            for at in range(told, len(play.round.events)):
                self._console.tell(self._voice.narrate(play, at))
            self._told = play, len(play.round.events)
        if fault := self._table.take_fault(self._player):
            if play and play.round.turn not in (None, play.seat_of(self._player)):
                # A bot's move could not be stored. The hand waits in the store.
                raise fault
            self._report(fault)

    def _reread_rules(self) -> None:
        """A saved preset applies from the next round; a broken one changes nothing."""
        preset = self._table.preset
        try:
            fresh = self._session.presets.load(preset.key)
            if fresh.game is not preset.game:
                raise CardhallError(Phrase("plain.other_game"))
            self._preset_fault = ""
            if fresh.rules != preset.rules:
                self._table.change_rules(fresh)
                self._console.say(self._words("table.rules_changed"), self._rules_in_brief())
        except CardhallError as error:
            if str(error) != self._preset_fault:
                self._preset_fault = str(error)
                self._report(CardhallError(Phrase("table.rules_kept"), *error.reasons))

    def _report(self, error: CardhallError) -> None:
        self._console.tell(error.say(self._words).splitlines())

    def _rules_in_brief(self) -> str:
        preset, words = self._table.preset, self._words
        rules = self._voice.commas(words(rule) for rule in preset.game.summary(preset.rules))
        return words("plain.welcome", name=preset.text("name", words), rules=rules)

    def _look(self) -> Lines:
        play = self._table.play
        return self._voice.look(play) if play and not play.over else [self._rules_in_brief()]

    def _help(self) -> Lines:
        table = self._table
        rules = table.play.deal.rules if table.play and table.in_play else table.preset.rules
        yield from self._voice.lesson(rules)
        yield self._words("help.seal", digest=table.commitment)
        yield self._words("plain.how")

    def _farewell(self) -> Lines:
        table = self._table
        yield from self._voice.farewell()
        if table.in_play:
            yield self._words("plain.kept")
        elif table.limits:
            balance = table.purse(self._player).balance
            yield self._words("plain.goodbye_chips", bankroll=spell(balance))
        yield self._words("plain.goodbye")
