"""Lists and loads a folder of many presets, as the lobby does."""

import tempfile
import time
from pathlib import Path
from statistics import median

from cardhall.settings.presets import Presets
from tests.benchmarks.measuring import report

PARENTS = {
    "extend a built-in one": lambda number: "vegas-strip",
    "are in chains of 20": lambda number: f"table-{number - 1}" if number % 20 else "european",
    "are in one chain, too long": lambda number: f"table-{number + 1}",
    "extend a missing one": lambda number: "gone",
}


def seconds(count, parent):
    with tempfile.TemporaryDirectory() as folder:
        for number in range(count):
            text = f'extends = "{parent(number)}"\n[stakes]\nbankroll = {1000 + number}\n'
            Path(folder, f"table-{number}.toml").write_text(text)
        began = time.perf_counter()
        assert len(Presets(Path(folder)).load_all()) > count
        return time.perf_counter() - began


def main():
    for what, parent in PARENTS.items():
        few, many = (1000 * median(seconds(n, parent) for _ in range(5)) for n in (500, 2000))
        report(f"500 and 2,000 presets that {what}", f"{few:.0f}, {many:.0f} ms", "500 in 500 ms")


if __name__ == "__main__":
    main()
