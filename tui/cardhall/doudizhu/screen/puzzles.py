"""The endgame puzzles (残局): find the one way to win, against a perfect defence."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import Any, ClassVar

from msgspec.structs import replace
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical
from textual.widget import Widget

from cardhall.core.language import Phrase
from cardhall.doudizhu.endgames.attempt import OPPONENT, PLAYER, RULES, AnySolver, Attempt
from cardhall.doudizhu.endgames.puzzles import GRADES, Puzzle, shipped
from cardhall.doudizhu.engine.legality import kind_name
from cardhall.doudizhu.engine.plays import PASS, Play, move_of, plays_in
from cardhall.doudizhu.engine.spelling import briefly
from cardhall.doudizhu.screen.choosing import CHOOSING, ChoosesCards
from cardhall.doudizhu.screen.game_ui import play_examples
from cardhall.doudizhu.screen.hand import arranged
from cardhall.doudizhu.screen.puzzle_felt import PuzzleFelt
from cardhall.doudizhu.screen.puzzle_panels import GradePanel, TurnPanel, choose_puzzle
from cardhall.doudizhu.screen.puzzle_progress import PuzzleProgress
from cardhall.doudizhu.screen.situation import Situation, holds
from cardhall.protocol.snapshots import static_snapshot
from cardhall.session.session import Session
from cardhall.ui import navigation as nav
from cardhall.ui.available_actions import AvailableAction, HasActions, rebindable
from cardhall.ui.background import in_background
from cardhall.ui.drawing.blocks import Block, heading, paragraph
from cardhall.ui.screens.page import Page
from cardhall.ui.stylesheets import stylesheet
from cardhall.ui.widgets.buttons import Buttons
from cardhall.ui.widgets.felt import Caption

# Of a bot's pause at the table.
PAUSE = 0.5
_DECISION: dict[str, Any] = {"button": True, "decides": True}


class PuzzleScreen(Page, ChoosesCards):
    DEFAULT_CSS = stylesheet(__file__)
    BINDINGS: ClassVar[list[BindingType]] = [
        rebindable("deal", "play", "doudizhu_ui.play", **_DECISION),
        rebindable("deal", "go_on", "endgames.next", **_DECISION),
        rebindable("deal", "again", "doudizhu_ui.actions.again", **_DECISION),
        rebindable("pass", **_DECISION),
        rebindable("hint", button=True),
        rebindable("undo", button=True),
        rebindable("where_lost", button=True),
        rebindable("choose_puzzle"),
        rebindable("next_puzzle", "step(1)"),
        rebindable("previous_puzzle", "step(-1)"),
        rebindable("again", "restart"),
        rebindable("clear", listed=False),
        rebindable("sort", listed=False),
        *CHOOSING,
    ]

    place = "puzzles"
    WIDE = 78

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.felt = PuzzleFelt()
        self._progress = PuzzleProgress(session)
        self._grades, self._turns = GradePanel(self._progress), TurnPanel()
        self._skipped: asyncio.Event | None = None
        self._remark: Caption | None = None
        self._told_to_pass: Attempt | None = None
        self._set_up(self._progress.where_to_go_on())

    def body(self) -> Iterable[Widget]:
        yield Horizontal(self.felt, Vertical(self._grades, self._turns, id="side"))
        yield Buttons().data_bind(HasActions.available_actions)

    def relabel(self) -> None:
        words, attempt, puzzle, felt = self.look.words, self._attempt, self._puzzle, self.felt
        self.title = words("endgames.title")
        number = f"{self._progress.mark(puzzle)} {self._number + 1}/{len(shipped())}".strip()
        self.status = words(f"endgames.grade.{GRADES[puzzle.grade]}"), number
        to_beat = attempt.position.to_beat if attempt.turn == PLAYER else None
        self.selection.follow(
            arranged(attempt.hand(PLAYER), self.look) if attempt.winner is None else (),
            Situation(to_beat, turn=len(attempt.turns)),
        )
        felt.snapshot = static_snapshot(RULES, attempt)
        felt.show(self.selection)
        felt.caption = self._remark or self._prompt()
        self._grades.current, self._turns.turns = puzzle.grade, attempt.turns
        self.refresh_actions()

    def help_blocks(self) -> list[Block]:
        return [
            paragraph("endgames.help"),
            paragraph("endgames.help_three"),
            heading("doudizhu_ui.help.plays_title"),
            *play_examples(RULES),
            heading("doudizhu_ui.help.choosing_title"),
            paragraph("doudizhu_ui.help.choosing"),
        ]

    def availability(self, action: str, *parameters: Any) -> bool | Phrase:
        attempt = self._attempt
        waiting = None if attempt.turn == PLAYER else Phrase("doudizhu.refused.not_your_turn")
        match action:
            case "go_on" | "again":
                return attempt.winner == (PLAYER if action == "go_on" else OPPONENT)
            case "play" | "hint":
                return attempt.winner is None and (waiting or True)
            case "pass":
                refusal = waiting or attempt.after(PASS)
                return attempt.winner is None and (refusal if isinstance(refusal, Phrase) else True)
            case "undo":
                return attempt.winner != PLAYER and (
                    bool(attempt.turns) or Phrase("endgames.at_start")
                )
            case "where_lost":
                return attempt.winner == OPPONENT or self._known_lost
            case "restart":
                return bool(attempt.turns)
        return super().availability(action)

    def describe(self, action: AvailableAction) -> AvailableAction:
        """After a loss, the footer has Enter for starting again."""
        said = action.name == "again" and self._attempt.winner == OPPONENT
        return replace(action, listed=False) if said else action

    def explain(self, refusal: Phrase) -> None:
        self._say(refusal, warning=True)

    def skip_pause(self) -> bool:
        if self._skipped:
            self._skipped.set()
        return self._skipped is not None

    def chose(self) -> None:
        self.workers.cancel_group(self, "hint")
        self._remark = self._told_to_pass = None
        self.relabel()

    def on_mount(self) -> None:
        self.felt.focus()

    def action_play(self) -> None:
        """A hint to pass raises no card, and is taken in the same way as any other."""
        passes = self._told_to_pass == self._attempt and not self.selection.cards
        if (move := PASS if passes else self.move_to_play()) is not None:
            self._move(move)

    def action_pass(self) -> None:
        self._move(PASS)

    def action_hint(self) -> None:
        self.selection.doubt()
        self.workers.cancel_group(self, "help")
        in_background(self, "hint", self._hint)

    def action_where_lost(self) -> None:
        self.workers.cancel_group(self, "hint")
        in_background(self, "help", self._go_back_to_mistake)

    def action_undo(self) -> None:
        self._rewind(self._attempt.undone())

    def action_restart(self) -> None:
        self._rewind(self._attempt.before(0))

    def action_again(self) -> None:
        self.action_restart()

    def action_step(self, puzzles: int) -> None:
        self._open((self._number + puzzles) % len(shipped()))

    def action_go_on(self) -> None:
        self._open(self._progress.next_unsolved(self._number + 1))

    def action_sort(self) -> None:
        high_first = self.look.preferences.aids.high_first
        self.request(nav.ChangeSettings({"aids.high_first": not high_first}))

    def action_choose_puzzle(self) -> None:
        choose_puzzle(self, self._progress, self._number, self._open)

    def _set_up(self, number: int) -> None:
        self._number, self._puzzle = number, shipped()[number]
        self._attempt = Attempt.of(self._puzzle)
        self._solver = self._attempt.solver()
        self._remark = None
        self._helped = self._known_lost = False
        self._hinted: tuple[Attempt, Play] | None = None
        """Where the first half of a hint was given, and for which play."""

    def _open(self, number: int) -> None:
        self._set_up(number)
        self._rewind(self._attempt)

    def _rewind(self, attempt: Attempt) -> None:
        for group in ("reply", "help"):
            self.workers.cancel_group(self, group)
        self._attempt, self._known_lost = attempt, False
        self.action_clear()

    def _move(self, move: str) -> None:
        if isinstance(moved := self._attempt.after(move), Phrase):
            self.explain(moved)
            return
        self.workers.cancel_group(self, "help")
        self._attempt = moved
        self.action_clear()
        if not self._won():
            in_background(self, "reply", self._reply)

    def _won(self) -> bool:
        """Keeps a win, whether the player went out or their partner."""
        if won := self._attempt.winner == PLAYER:
            self.app.ring()
            keep = partial(self._keep, self._puzzle, self._helped)
            in_background(self, f"keep {self._number}", keep)
        return won

    async def _keep(self, puzzle: Puzzle, helped: bool) -> None:
        try:
            await self._progress.keep(puzzle, helped=helped)
        finally:
            self.call_later(self.relabel)

    async def _reply(self) -> None:
        """The others' turns, and between them any passes that the player has no choice about."""
        auto_pass = self.look.preferences.aids.auto_pass
        self._skipped = skipped = asyncio.Event()
        try:
            while self._attempt.turn or (auto_pass and self._attempt.must_pass):
                play = await asyncio.to_thread(self._solver.best, self._attempt.position)
                with suppress(TimeoutError):
                    async with asyncio.timeout(self.look.preferences.pace.bot_ms * PAUSE / 1000):
                        await skipped.wait()
                moved = self._attempt.after(move_of(play))
                assert isinstance(moved, Attempt)
                self._attempt = moved
                self.chose()
            self._won()
        finally:
            if self._skipped is skipped:
                self._skipped = None

    async def _hint(self) -> None:
        """First the kind of play, and then its cards."""
        attempt, raised, self._helped = self._attempt, self.selection.ranks, True
        if not await asyncio.to_thread(self._solver.wins, attempt.position):
            self._known_lost = True
            self.explain(Phrase("endgames.no_win_now", key=self.look.key("where_lost")))
        elif (
            play := await asyncio.to_thread(_winning_play, self._solver, attempt, raised)
        ) is None:
            self._told_to_pass = attempt
            self.selection.choose(None)
            self._say(Phrase("doudizhu_ui.hint", plays=briefly(PASS)))
        elif self._hinted != (attempt, play):
            self._hinted = attempt, play
            self._say(Phrase("endgames.hint_kind", kind=kind_name(play), key=self.look.key("hint")))
        else:
            self.selection.choose(play)
            self._say(Phrase("doudizhu_ui.hint", plays=briefly(play.cards)))

    async def _go_back_to_mistake(self) -> None:
        attempt, self._helped = self._attempt, True
        if (place := await asyncio.to_thread(attempt.mistake, self._solver)) is not None:
            self._rewind(attempt.before(place))
            move = briefly(move_of(attempt.turns[place].play))
            self.explain(
                Phrase("endgames.lost_here", move=move, number=place // len(attempt.dealt) + 1)
            )

    def _say(self, message: Phrase, *, warning: bool = False) -> None:
        self._remark = Caption(self.look.words.sentence(message), warning)
        self.relabel()

    def _prompt(self) -> Caption | None:
        attempt, words, key = self._attempt, self.look.words, self.look.key
        if attempt.winner == PLAYER:
            return Caption(words("endgames.solved" if self._helped else "endgames.solved_alone"))
        if attempt.winner == OPPONENT:
            return Caption(words("endgames.lost", key=key("where_lost")), warning=True)
        if attempt.turn != PLAYER:
            return None
        if attempt.must_pass:
            by_itself = self.look.preferences.aids.auto_pass
            return Caption(
                words(f"doudizhu_ui.{'passing' if by_itself else 'cannot_beat'}", key=key("pass"))
            )
        if to_beat := attempt.position.to_beat:
            return Caption(words("endgames.beat", kind=kind_name(to_beat)))
        return Caption(words("doudizhu_ui.your_lead" if attempt.turns else "endgames.start"))


def _winning_play(solver: AnySolver, attempt: Attempt, raised: str) -> Play | None:
    """One with the raised cards, if any of those wins."""
    position = attempt.position
    best = solver.best(position)
    if holds(best.cards if best else "", raised):
        return best
    plays = [
        play for play in plays_in(position.hand, position.to_beat) if holds(play.cards, raised)
    ]
    plays.sort(key=lambda play: len(play.cards))
    return next((play for play in plays if solver.keeps_win(position, play)), best)


async def open_puzzles(session: Session, request: nav.OpenActivity) -> PuzzleScreen:
    return PuzzleScreen(session)
