"""Draws the pictures in docs/ from the real app: `python -m tests.screenshot`."""

import asyncio
import tempfile
from pathlib import Path

from cardhall.settings.folders import Home
from tests.ui.deals import BOMB_GAME
from tests.ui.driving import make_app, press, settle

DOCS = Path(__file__).parents[1] / "docs"
PICTURES = {
    "blackjack": (
        "2 5 enter enter s enter h enter d enter s enter s enter",
        {
            "cards": "As 9d Kh 7c  Ts 8d Qh Tc  Th 9s 6h Td 9c  5d 6c 6s Td 9s 8c  9h Kd Tc 9d"
            "  Jh 7d 9c Ks  Ah Ks 7c 9d",
            "aids__coach": "always",
        },
    ),
    "doudizhu": (
        "3 3 enter q",
        {"table": "doudizhu", "cards": BOMB_GAME, "aids__tracker": True},
    ),
}


async def draw(folder, keys, options):
    app = make_app(Home.at(Path(folder)), **options)
    async with app.run_test(size=(80, 24)) as pilot:
        await settle(pilot)
        await press(pilot, keys)
        return app.export_screenshot(simplify=True)


if __name__ == "__main__":
    for name, (keys, options) in PICTURES.items():
        with tempfile.TemporaryDirectory() as folder:
            (DOCS / f"{name}.svg").write_text(asyncio.run(draw(folder, keys, options)), "utf-8")
