"""A game is one folder: more_games/highcard is played, and the package has no line of it.

The games are found once, as the package is imported, so the story runs in a process of its own.
"""

import subprocess
import sys
from pathlib import Path

from tests.support import save

HERE = Path(__file__).parent
START = """
import sys, cardhall
cardhall.__path__.append(sys.argv[1])
from tests.core.third_game_story import main
main()
"""


def test_a_folder_is_all_that_a_game_needs(home):
    save(home.presets / "cut.toml", 'game = "highcard"\nname = "Cut for it"\n')
    command = [sys.executable, "-c", START, HERE / "more_games"]
    done = subprocess.run(command, cwd=HERE.parents[1], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, ""), done.stderr
