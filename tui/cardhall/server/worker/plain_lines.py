"""One visitor in plain mode. It waits for each answer, so it has a thread of its own."""

import asyncio
import io
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from queue import Full, Queue
from typing import TextIO, cast

from rich.cells import cell_len

from cardhall.core.errors import plain
from cardhall.plain.console import Console
from cardhall.plain.loop import Sitting
from cardhall.server.worker import messages as m
from cardhall.session.session import Session

MOST_LINES = 10_000
LONGEST_LINE = 1000
# Between answers, so that a pipe of them takes little of the hall's time.
PAUSE = 0.05
ENDS, ERASES = b"\x03\x04", b"\x08\x7f"


class PlainLines(io.TextIOBase):
    """Its own source and sink. A client that asked for a terminal leaves echo and erasing to it."""

    def __init__(self, session: Session, opening: m.Open, write: Callable[[str], None]) -> None:
        self.session = session
        self._preset, self._echoes, self._write = opening.plain, opening.is_terminal, write
        self._loop = asyncio.get_running_loop()
        self._lines: Queue[str] = Queue(MOST_LINES)
        self._typed = bytearray()
        self._over = self._after_return = False

    async def run(self) -> None:
        session, stream = self.session, cast(TextIO, self)
        preset = await session.preset_to_play(self._preset)

        def play() -> None:
            Sitting(
                session,
                preset,
                Console(stream, stream),
                lambda work: asyncio.run_coroutine_threadsafe(work, self._loop).result(),
            ).run()

        thread = ThreadPoolExecutor(1, "plain")
        try:
            await self._loop.run_in_executor(thread, play)
        finally:
            thread.shutdown(wait=False)

    def receive(self, message: m.Message) -> None:
        match message:
            case m.Keys(_, b""):
                self._end_line(last=True)
            case m.Keys(_, data):
                for byte in data:
                    self._take(byte)
            case m.Close():
                self._over = True
                self._put("")

    def isatty(self) -> bool:
        return True

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        time.sleep(PAUSE)
        line = self._lines.get()
        return "" if self._over else line

    def write(self, text: str, /) -> int:
        if text:
            self._loop.call_soon_threadsafe(self._write, text)
        return len(text)

    def _take(self, byte: int) -> None:
        after_return, self._after_return = self._after_return, byte == ord("\r")
        if byte in b"\r\n":
            if not (after_return and byte == ord("\n")):
                self._end_line()
        elif byte in ENDS:
            self._put("")
        elif byte in ERASES:
            text = self._typed.decode(errors="ignore")
            self._typed = bytearray(text[:-1].encode())
            self._echo("\b \b" * cell_len(text[-1:]))
        elif byte >= ord(" ") and len(self._typed) < LONGEST_LINE:
            before = len(self._typed.decode(errors="ignore"))
            self._typed.append(byte)
            self._echo(plain(self._typed.decode(errors="ignore")[before:]))

    def _end_line(self, *, last: bool = False) -> None:
        if self._typed or not last:
            self._put(self._typed.decode(errors="replace") + "\n")
            self._typed.clear()
            self._echo("\n")
        if last:
            self._put("")

    def _put(self, line: str) -> None:
        try:
            self._lines.put_nowait(line)
        except Full:
            self._over = True

    def _echo(self, text: str) -> None:
        if self._echoes and text:
            self._write(text)
