"""Lines out and answers in, with nothing that a dumb terminal or a screen reader would trip on."""

import unicodedata
from collections.abc import Iterable
from typing import TextIO

from cardhall.core.errors import plain

_SIGNS = str.maketrans({"−": "-", "…": "...", "×": "x", "’": "'"})


class Console:
    def __init__(self, source: TextIO | None, sink: TextIO) -> None:
        self._source = source
        self._sink = sink

    def say(self, *lines: str) -> None:
        self.tell(lines)

    def tell(self, lines: Iterable[str]) -> None:
        for line in lines:
            self._write(line, "\n")

    def ask(self, prompt: str) -> str:
        """The answer in lower case, with an input method's wide letters made ordinary."""
        self._write(prompt, " ")
        if self._source is None or not (line := self._source.readline()):
            raise EOFError
        answer = " ".join(unicodedata.normalize("NFKC", plain(line)).lower().split())
        if not (self._source.isatty() and self._sink.isatty()):
            # No terminal has echoed it, and the transcript should read as a conversation.
            self.say(answer[:80])
        return answer

    def _write(self, text: str, end: str) -> None:
        print(plain(text).translate(_SIGNS), end=end, file=self._sink, flush=True)
