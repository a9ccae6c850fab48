"""A stay at one table: tell what happened, ask what next, and send the answer."""

from collections.abc import Callable, Coroutine
from contextlib import suppress
from importlib import import_module
from typing import Any

from cardhall.core.errors import CardhallError, quoted
from cardhall.core.games import game_of
from cardhall.core.language import Phrase
from cardhall.core.money import CHIP, format_chips
from cardhall.plain.console import Console
from cardhall.plain.voice import AUTOPLAY, NO, YES, Lines, Prompt, Voice, spellings
from cardhall.plain.wagers import read_wager, spell_wager
from cardhall.protocol.commands import (
    Autoplay,
    Command,
    MakeMove,
    NoChips,
    PlaceWager,
    Refresh,
    Spots,
    StartAgain,
)
from cardhall.protocol.snapshots import Chips, Notice, Snapshot, Status
from cardhall.session.session import Session
from cardhall.settings.presets import Preset


class _Quit(Exception):
    pass


class Sitting:
    """It waits for answers off the event loop, and gives whatever needs the loop to `run`."""

    def __init__(
        self,
        session: Session,
        preset: Preset,
        console: Console,
        run: Callable[[Coroutine[Any, Any, Any]], Any],
    ) -> None:
        async def sit() -> None:
            # Lines stay where they are, so nothing has to wait for them to be read.
            session.change({"pace.bot_ms": 0})
            self._client = await session.sit(preset)
            self._untold = self._client.receive()

        self._session, self._console, self._run = session, console, run
        self._words = session.words
        run(sit())
        self._now: Snapshot[Any, Any] = self._untold[-1]
        self._voice: Voice[Any, Any] = import_module(f"cardhall.{self._client.game}.plain").VOICE(
            self._words, session.preferences, session.system
        )
        self._told: Snapshot[Any, Any] | None = None
        self._shoe_told = ""

    def run(self) -> None:
        """Play until the player quits, presses Ctrl-C or has no more input."""
        try:
            with suppress(_Quit):
                self._greet()
                self._send(Refresh())
                while True:
                    self._send(self._next_command())
        except (EOFError, KeyboardInterrupt):
            self._console.say("")
        self._console.tell(self._farewell())

    def _greet(self) -> None:
        for fault in filter(None, (self._session.settings_fault, self._session.system_fault)):
            self._report(Notice.of("fault", *fault.reasons))
        self._console.say(self._rules_in_brief(), self._words("plain.how"))
        self._console.tell(self._voice.greeting(self._now.rules))
        if self._now.in_play:
            self._console.say(self._words("plain.resumed"))
        self._tell(self._untold)

    def _next_command(self) -> Command:
        now = self._now
        if now.hand and now.status is Status.MOVING:
            answer = self._ask(self._voice.question(now.hand))
            return Autoplay(True) if answer == AUTOPLAY else MakeMove(answer)
        if now.shoe.dealt == 0 and now.shoe.commitment != self._shoe_told:
            self._shoe_told = now.shoe.commitment
            self._console.tell(self._voice.shuffled(now))
        if (quiz := self._voice.quiz(now)) and (verdict := self._ask(quiz)):
            self._console.say(verdict)
        if not isinstance(now.purse, Chips):
            deal = dict.fromkeys(("", *YES, *spellings("actions.deal")), "")
            self._ask(Prompt(self._words("plain.deal"), deal))
            return PlaceWager(NoChips())
        if now.status is Status.BROKE:
            return self._game_over(now.purse)
        return PlaceWager(self._ask_wager(now.purse))

    def _ask_wager(self, purse: Chips) -> Spots:
        chips = purse.balance // CHIP
        prompt = self._words(
            "plain.bet",
            bankroll=format_chips(purse.balance),
            min=f"{purse.limits.min:,}",
            max=f"{purse.limits.within(chips).max:,}",
            bet=spell_wager(purse.last_wager),
        )
        said = " ".join([*self._voice.before_bet(self._now), prompt])

        def understood(typed: str) -> str | None:
            return typed if read_wager(typed, purse.limits, chips) else None

        typed = self._ask(Prompt(said, {"": ""}, read=understood))
        return read_wager(typed, purse.limits, chips) or purse.last_wager

    def _game_over(self, purse: Chips) -> Command:
        words, voice = self._words, self._voice
        choices = [
            voice.choice(Phrase("table.start_again"), "y"),
            voice.choice(Phrase("table.leave"), "n"),
        ]
        self._console.say(words("table.game_over", chips=f"{purse.limits.bankroll:,}"))
        prompt = words("plain.choose", choices=voice.commas(choices))
        if self._ask(Prompt(prompt, dict.fromkeys(YES, "y") | dict.fromkeys(NO, "n"))) == "n":
            raise _Quit
        return StartAgain()

    def _ask(self, question: Prompt) -> str:
        asides = {"?": self._help, "look": self._look, "l": self._look}
        asides |= dict.fromkeys(spellings("actions.help"), self._help)
        while True:
            typed = self._console.ask(question.prompt)
            if typed in question.answers:
                return question.answers[typed]
            if aside := question.asides.get(typed) or asides.get(typed):
                self._console.tell(aside())
            elif isinstance(answer := question.read(typed), Prompt):
                question = answer
            elif answer:
                return answer
            elif typed in ("exit", "q", *spellings("actions.quit")):
                raise _Quit
            elif typed:
                self._console.say(self._words("plain.not_an_answer", found=quoted(typed)))

    def _send(self, command: Command) -> None:
        self._run(self._follow(command))

    async def _follow(self, command: Command) -> None:
        """Tell what comes of a command, until the table wants an answer."""
        client = self._client
        refusal = await client.send(command)
        self._tell(client.receive())
        if refusal and self._now.status is Status.CLOSED:
            raise CardhallError(*refusal.lines)
        if refusal:
            self._report(refusal)
        while self._now.status in (Status.WAITING, Status.READY):
            await client.changed()
            self._tell(client.receive())
        await client.send(Refresh())
        self._tell(client.receive())

    def _tell(self, snapshots: list[Snapshot[Any, Any]]) -> None:
        for now in snapshots:
            before, self._told, self._now = self._told, now, now
            if (hand := now.hand) and (before is None or hand is not before.hand):
                if hand.steps == 1:
                    self._console.say("", self._words("plain.round", number=hand.number))
                earlier = before.view if before and hand.steps > 1 else None
                self._console.tell(self._voice.narrate(earlier, hand, now))
            for notice in now.notices:
                if now.status is Status.CLOSED:
                    raise CardhallError(*notice.lines)
                self._report(notice)
            if before and before.rules != now.rules:
                self._console.say(self._rules_in_brief())

    def _report(self, notice: Notice) -> None:
        text = notice.say(self._words)
        if notice.kind == "refusal":
            text = self._words("plain.refused", reason=text)
        self._console.tell(text.splitlines())

    def _rules_in_brief(self) -> str:
        rules, words = self._now.rules, self._words
        brief = self._voice.commas(map(words, game_of(rules).summary(rules)))
        return words("plain.welcome", name=self._now.title(words), rules=brief)

    def _look(self) -> Lines:
        hand = self._now.hand
        return self._voice.look(hand) if hand and not hand.over else [self._rules_in_brief()]

    def _help(self) -> Lines:
        yield from self._voice.help_lines(self._now.rules)
        yield self._words("help.seal", digest=self._now.shoe.commitment)
        yield self._words("plain.how")

    def _farewell(self) -> Lines:
        now = self._now
        yield from self._voice.farewell(now)
        if now.in_play:
            yield self._words("plain.kept")
        elif isinstance(now.purse, Chips):
            yield self._words("plain.goodbye_chips", bankroll=format_chips(now.purse.balance))
        yield self._words("plain.goodbye")
