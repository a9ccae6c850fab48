"""Whatever a page sends, the server logs no fault, and the player can come back.

For a longer run: `FUZZ_EXAMPLES=1500 pytest tests/server/web/test_any_message.py`.
"""

import json
from contextlib import suppress
from random import Random

import pytest
from hypothesis import settings

from tests.server.web.page import Page
from tests.support import audit
from tests.terminal import ENTER, ESCAPE

VALUES = [None, True, -1, 0, 1, 10_000, 2**70, 1.5, "", "zh", "\x00", "\ud800", "x" * 300, [], {}]
SIZES = [0, 1, 2, 39, 80, 200, 10_000, 10_001]
KEYS = [ENTER, ESCAPE, *"hsp\t\x10牌", "\x1b[", "\x1b[200~", "\x1b[201~", "\x1b]7717;[", "\x1bP"]


def any_opening(rng):
    opening = {"page": rng.choice("ab"), "size": [80, 24], "language": "en", "touch": True}
    key = rng.choice([*opening, "code", "login", "password", "other"])
    return json.dumps(opening | {key: rng.choice([*VALUES, rng.choices(SIZES, k=2)])})


def any_input(rng):
    mouse = "\x1b[<{};{};{}{}".format(*rng.choices([-1, 32, 64, *SIZES], k=3), rng.choice("Mm"))
    keys = [mouse.encode(), rng.randbytes(rng.randrange(9)), rng.choice(KEYS).encode()]
    texts = [json.dumps(rng.choices(SIZES[1:-1], k=2))] * 9 + [json.dumps(rng.choice(VALUES))]
    return rng.choice(keys if rng.random() < 0.9 else texts)


@pytest.mark.parametrize("seed", range(settings().max_examples // 30))
async def test_any_messages(serve, seed):
    rng, server = Random(seed), serve(web=True)
    async with Page(server.url) as page:
        await (await page.join(server.invite("Ann"))).see("Vegas Strip")
        for _ in range(8):
            socket = await page.http.ws_connect(page.url / "socket")
            with suppress(ConnectionError):
                await socket.send_str(any_opening(rng))
                await socket.receive(20)
                for message in [any_input(rng) for _ in range(30)]:
                    await (socket.send_str if type(message) is str else socket.send_bytes)(message)
            await socket.close()
        await (await page.open("last")).see("Cardhall")
        assert page.said is None
    server.close()
    audit(server.home / "cardhall.db")
