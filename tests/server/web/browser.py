"""Debian's Chromium as a phone or a desktop, read and touched by the words on its screen."""

import shutil
import time
from contextlib import contextmanager

from rich.cells import cell_len

from tests.programs import require

PHONE, SIDEWAYS, DESKTOP = (390, 664), (844, 340), (1280, 800)
_LINES = """() => Array.from({length: window.terminal?.rows ?? 0},
    (_, y) => terminal.buffer.active.getLine(y).translateToString())"""


@contextmanager
def chromium():
    require("chromium")
    from playwright.sync_api import sync_playwright

    quiet = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)


class Browser:
    def __init__(self, chromium, size=PHONE, locale="en-US", **options):
        touch = size != DESKTOP
        self.context = chromium.new_context(
            viewport=dict(zip(("width", "height"), size, strict=True)),
            has_touch=touch,
            is_mobile=touch,
            locale=locale,
            **options,
        )
        self.page = self.context.new_page()
        self.errors = []
        """Those of the page's scripts, and whatever its content policy stopped."""
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.on(
            "console",
            lambda said: "Content Security" in said.text and self.errors.append(said.text),
        )

    @property
    def lines(self):
        return self.page.evaluate(_LINES)

    @property
    def text(self):
        return "\n".join(self.lines)

    def wait_until(self, test, what="a condition", seconds=30):
        deadline = time.monotonic() + seconds
        while not (result := test()):
            assert time.monotonic() < deadline, f"Waited in vain for {what}:\n{self.text}"
            self.page.wait_for_timeout(30)
        return result

    def see(self, *texts):
        """Gives the first of them to be on the screen."""
        return self.wait_until(lambda: next(filter(self.text.__contains__, texts), None), texts)

    def place_of(self, words):
        """In pixels: the middle of the words, at their lowest place on the screen."""

        def found():
            return [(y, line) for y, line in enumerate(self.lines) if words in line]

        return self._middle(words, *self.wait_until(found, words)[-1])

    def _middle(self, words, y, line):
        return self.pixels(cell_len(line[: line.index(words)]) + cell_len(words) / 2, y + 0.5)

    def pixels(self, column, row):
        box = self.page.locator(".xterm-screen").bounding_box()
        columns, rows = self.page.evaluate("[terminal.cols, terminal.rows]")
        return box["x"] + column * box["width"] / columns, box["y"] + row * box["height"] / rows

    def tap(self, words, then=None):
        self.page.touchscreen.tap(*self.place_of(words))
        if then:
            self.see(then)

    def press(self, *steps):
        """Keys, and the text that they should bring up, in turn."""
        for key, text in zip(steps[::2], steps[1::2], strict=True):
            self.page.keyboard.press(key)
            self.see(text)

    def tap_any(self, *buttons):
        """The first of them that is in the lower half of the screen, if any is."""
        lines = self.lines
        for words in buttons:
            for y in range(len(lines) - 1, len(lines) // 2, -1):
                if words in lines[y]:
                    self.page.touchscreen.tap(*self._middle(words, y, lines[y]))
                    self.page.wait_for_timeout(100)
                    return True
        return False

    def join(self, link):
        self.page.goto(link)
        self.page.locator("#join").click()
        self.page.locator("#door").wait_for(state="hidden")
