"""The web door in Chromium, as a phone: from a link to the lobby, and from a tap to its answer."""

import tempfile
import time
from pathlib import Path
from statistics import median, quantiles

from tests.server.hosting import UNPACED, Server
from tests.server.web.browser import Browser, chromium
from tests.server.web.relay import Relay, free_port

VISITS, TAPS = 5, 60
TIME_TAPS = """() => {
    window.waits = [];
    let tapped;
    addEventListener("touchend", () => (tapped = performance.now()), true);
    terminal.onWriteParsed(() => {
        if (tapped) waits.push(performance.now() - tapped);
        tapped = null;
    });
}"""


def main():
    port = free_port()
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder), "--web", port) as server,
        Relay(port) as network,
        chromium() as browser,
    ):
        for number in range(VISITS):
            link = server.rows("invite", f"Dana {number}", "--lang", "en")[0]["url"]
            phone, network.sent = Browser(browser), 0
            start = time.monotonic()
            phone.join(link.replace(str(port), str(network.port), 1))
            phone.see("Shared tables")
            seconds = time.monotonic() - start
            print(f"Link to lobby: {seconds:.2f} s (target 2), {network.sent / 1000:.0f} KB (400)")
        for player in (server.home / "players").iterdir():
            (player / "settings.toml").write_text(UNPACED)
        phone.page.goto(server.url)
        phone.tap("Play", then="Deal")
        phone.page.evaluate(TIME_TAPS)
        for _ in range(TAPS):
            assert phone.tap_any(" Stand ", " Decline ", " Deal "), phone.text
            phone.page.wait_for_timeout(100)
        waits = phone.page.evaluate("waits")
        slow = quantiles(waits, n=20)[-1]
        print(f"{len(waits)} taps: median {median(waits):.0f} ms, 95th percentile {slow:.0f} ms")


if __name__ == "__main__":
    main()
