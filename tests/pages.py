"""The README and the pages of docs/, and the fenced blocks in them."""

import re
import textwrap
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
GUIDE = sorted((ROOT / "docs/guide").glob("*.md"))
FENCE = re.compile(r"^( *)```(\w*).*?\n(.*?)^\1```", re.MULTILINE | re.DOTALL)


def blocks(page, *languages):
    """Each block's language and text, in the page's order."""
    found = FENCE.findall(page.read_text("utf-8"))
    return [(kind, textwrap.dedent(text)) for _, kind, text in found if kind in languages]
