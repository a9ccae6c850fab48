"""Dou Dizhu moves as players type them, in any of the languages."""

import re

from cardhall.doudizhu.ranks import read_ranks
from cardhall.plain.voice import spellings

PASS_WORDS = ("过", "過", "过牌", "不要", "不出", "要不起", "不叫", "ぱす")
BID_WORDS = [
    (str(bid), *(f"{verb}{n}分" for verb in ("", "叫") for n in (bid, *numerals)))
    for bid, numerals in enumerate(("", "一", "二两", "三"))
]
ANSWER_WORDS = {"call": ("叫",), "grab": ("抢", "我抢"), "double": ("加",), "open": ("明",)}

_NICKNAMES = {"王炸": "br", "火箭": "br", "双王": "br", "rocket": "br", "ロケット": "br"}
_NICKNAMES |= {"小王": "b", "大王": "r", "勾": "j", "钩": "j", "圈": "q", "尖": "a"}
_COPIES = {
    2: "一?对子?|两[个张]|(?:a )?pair(?: of)?",
    3: "三[个张条]|(?:a )?trio(?: of)?",
    4: "四[个张]|炸弹?|(?:a )?bomb(?: of)?",
}
_FILLERS = re.compile(r"[带和、，.\-+]|\b(?:and|with)\b|(?<=[2-9tjqka])s\b")


def read_play(typed: str) -> str | None:
    """The ranks in "890jq", "king, king", "对5" or "三个8带对5"; `None` if it is none such."""
    names = {name: rank.lower() for rank in "AJQKBR" for name in spellings(f"plain.rank.{rank}")}
    for name, ranks in sorted((names | _NICKNAMES).items(), key=lambda item: -len(item[0])):
        typed = typed.replace(name, ranks)
    typed = re.sub("1?0", "t", typed)
    for copies, words in _COPIES.items():
        typed = re.sub(rf"(?:{words}) ?([2-9tjqka])", r"\1" * copies, typed)
    return read_ranks(_FILLERS.sub(" ", typed)) or None
