"""Dou Dizhu moves as players type them, in any of the languages."""

import re

from cardhall.doudizhu.engine import wild
from cardhall.doudizhu.engine.legality import by_brackets
from cardhall.doudizhu.engine.plays import Play, bracketed, move_of, play_of
from cardhall.doudizhu.engine.ranks import RANKS, ranks_of, read_ranks, without
from cardhall.doudizhu.engine.view import DouDizhuView
from cardhall.plain.voice import spellings
from cardhall.settings.folders import canonical

PASS_WORDS = ("过", "過", "过牌", "不要", "不出", "要不起", "不叫", "ぱす")
BID_WORDS = [
    (str(bid), *(f"{verb}{n}分" for verb in ("", "叫") for n in (bid, *numerals)))
    for bid, numerals in enumerate(("", "一", "二两", "三"))
]
ANSWER_WORDS = {"call": ("叫",), "grab": ("抢", "我抢"), "double": ("加",), "open": ("明",)}

_NICKNAMES = {"王炸": "br", "火箭": "br", "双王": "br", "rocket": "br", "ロケット": "br"}
_NICKNAMES |= dict.fromkeys(("小王", "小鬼", "small joker", "little joker"), "b")
_NICKNAMES |= dict.fromkeys(("大王", "大鬼", "big joker"), "r")
_NICKNAMES |= {"大小王": "br", "大小鬼": "br", "勾": "j", "钩": "j", "圈": "q", "尖": "a"}
_COPIES = {
    2: "一?对子?|两[个张]|(?:a )?pair(?: of)?",
    3: "三[个张条]|(?:a )?trio(?: of)?",
    4: "四[个张]|炸弹?|(?:a )?bomb(?: of)?",
}
_SUITS = "[♠♥♦♣♤♡♢♧\ufe0e\ufe0f]|黑桃|红[桃心]|方[块片]|[梅草]花"
_SUIT_LETTERS = "(?<=[2-9tjqka])[shdc]"
_GAPS = r"[带和、，,;/.+]|\b(?:and|with)\b"
_THROUGH = r"[~〜到至]|\.\.+|\bto\b"


def read_play(typed: str) -> str | None:
    """The ranks in "890jq", "king, king", "对5" or "三个8带对5"; `None` if it is none such."""
    found = readings(typed, sure=False)
    return next(filter(play_of, found), found[0] if found else None)


def moves_meant(typed: str, view: DouDizhuView) -> list[str]:
    """The one move that the text means; or several to choose among, the strongest first.

    With wild cards it may be the move ("345(6)7"), the cards ("34577") or their reading ("34567").
    """
    outside, inside = by_brackets(typed)
    if inside:
        plain, stand_ins = read_play(outside) if outside.strip() else "", read_play(inside)
        return [bracketed(plain + stand_ins, stand_ins)] if plain is not None and stand_ins else []
    if (cards := read_play(typed)) is None:
        return []
    hand = ranks_of(view.hand)
    if not view.wild or view.wild not in hand:
        return [cards]
    if lacking := without(cards, hand):
        fillable = view.wild not in lacking and not lacking.strip(wild.WILD_RANKS)
        stands_in = fillable and play_of(cards) and without(cards, lacking).strip(view.wild)
        return [bracketed(cards, lacking) if stands_in else cards]
    # What a carried wild card is called makes no difference, so the first such reading will do.
    distinct: dict[object, Play] = {}
    for play in wild.readings(cards, view.wild):
        distinct.setdefault((play.kind, play.rank, play.length), play)
    moves = list(map(move_of, distinct.values()))
    legal = [move for move in moves if not view.refusal(move)]
    if play_of(cards) is None:
        return legal or moves[:1] or [cards]
    # As typed they are a play too. Even if that is too low, it may be the one that was meant.
    return [cards] if legal[:1] in ([], [cards]) else list(dict.fromkeys([*legal, cards]))


def readings(typed: str, *, sure: bool = True) -> list[str]:
    """The ranks that the text may mean. "3-7" is a run or two cards, and "RJ" one card or two.

    Standing as one word among others, they are `sure` to be the run and the joker.
    """
    words = _words(typed)
    short = [re.sub("([br])j", r"\1", _run(word)) for word in words]
    literal = [
        meant if "~" in word or (sure and len(words) > 1 and _is_shorthand(word)) else word
        for word, meant in zip(words, short, strict=True)
    ]
    found = (read_ranks("".join(each).replace("-", "")) for each in (short, literal))
    return list(dict.fromkeys(filter(None, found)))


def _words(typed: str) -> list[str]:
    """In ranks of one letter, with hyphens, and with ~ for any other sign of a run."""
    typed = " ".join(canonical(typed).split())
    names = {name: rank.lower() for rank in "AJQKBR" for name in spellings(f"plain.rank.{rank}")}
    for name, ranks in sorted((names | _NICKNAMES).items(), key=lambda item: -len(item[0])):
        # A joker that is named is not the first half of "rj".
        typed = typed.replace(name, ranks + " " * (ranks[-1] in "br"))
    typed = re.sub(_SUITS, "", re.sub("1?0", "t", typed))
    for copies, words in _COPIES.items():
        typed = re.sub(rf"(?:{words}) ?([2-9tjqka])", r"\1" * copies, typed)
    typed = re.sub(" ?[-‐–—−] ?", "-", re.sub(f" ?(?:{_THROUGH}) ?", "~", typed))
    return re.sub(_SUIT_LETTERS, "", re.sub(_GAPS, " ", typed)).split()


def _is_shorthand(word: str) -> bool:
    return re.fullmatch(r"[br]j|(.)\1*-(.)\2*", word) is not None


def _run(word: str) -> str:
    """With the ranks that lie between the two sides of its one dash: "33-55" gains "44"."""
    left, *right = re.split("[-~]", word.upper())
    if len(right) != 1 or not (left and right[0]):
        return word
    ends = left[-1], right[0][0]
    copies = len(left) - len(left.rstrip(ends[0]))
    low, high = sorted(map(RANKS.find, ends))
    if low < 0 or copies != len(right[0]) - len(right[0].lstrip(ends[1])):
        return word
    return (left + RANKS[low + 1 : high] * copies + right[0]).lower()
