"""What a table of any game offers and says: its seat's actions, its prompt and its status."""

from typing import Any

from cardhall.core.language import Phrase, Words
from cardhall.core.money import format_change, format_chips
from cardhall.protocol.snapshots import Chips, Snapshot, Status
from cardhall.ui.drawing.look import Look
from cardhall.ui.widgets.felt import Caption


def may_take_seat(now: Snapshot[Any, Any]) -> bool:
    return now.status is Status.WATCHING and not (now.match and now.match.phase == "playing")


def seat_availability(now: Snapshot[Any, Any], action: str) -> bool | Phrase:
    """Of the actions that every game has. Any other is available unless the player is away."""
    status, phase = now.status, now.match and now.match.phase
    away = now.away and phase != "over"
    if action == "take_seat":
        return may_take_seat(now)
    if action == "come_back":
        return away
    if action in ("start_match", "rematch"):
        if not (now.match and status is Status.STANDING_BY):
            return False
        if action == "start_match":
            return phase == "gathering" and now.match.starter == now.me
        return phase == "over" and (not now.match.asked_again or Phrase("match.asked"))
    if away:
        return False
    if action == "deal" and status is Status.BETTING and now.paused:
        return Phrase("pace.is_paused")
    if action == "deal":
        return Phrase("table.already_ready") if status is Status.READY else status is Status.BETTING
    return status is Status.BROKE if action == "start_again" else True


def match_won(old: Snapshot[Any, Any], now: Snapshot[Any, Any]) -> Phrase | None:
    if old.match and now.match and now.match.phase == "over" != old.match.phase:
        won = any(rank.place == 1 and rank.who == now.me for rank in now.match.ranks)
        return Phrase("match.celebration") if won else None
    return None


def usual_prompt(now: Snapshot[Any, Any], look: Look) -> Caption | None:
    words, key = look.words, look.key("deal")
    if now.daily and now.hand and now.hand.number == len(now.daily.scores):
        return Caption(words(_daily_mark(now.rules.game, now.daily.scores[-1])))
    if now.paused and now.company:
        name = (now.company.in_charge or now.company.opener).name
        said = "pace.paused_press" if now.company.in_charge == now.me else "pace.paused_wait"
        return Caption(words(said, name=name, key=look.key("pause_table")), warning=True)
    if now.own_state == "resting":
        return Caption(words("pace.resting" if now.in_play else "pace.resting_next"))
    if now.match and not now.in_play:
        from cardhall.ui.widgets.standings import match_prompt

        over = now.match.phase == "over"
        if over or (now.status is Status.STANDING_BY and not now.away):
            return Caption(words(match_prompt(now, now.match, key, words)))
    if now.away:
        said = "pace.bot_plays" if now.own_state == "with_bot" else "table.you_are_away"
        return Caption(words(said, key=key), warning=True)
    if may_take_seat(now) and not now.in_play:
        return Caption(words("table.watching_sit", key=key))
    if now.seated and now.hand and now.in_play and not now.hand.own_seats:
        return Caption(words("match.out" if now.match else "table.next_hand"))
    if now.status is Status.BROKE and isinstance(now.purse, Chips):
        start = f"{now.purse.limits.bankroll:,}"
        return Caption(words("table.game_over", chips=start), warning=True)
    if now.status is Status.READY:
        return Caption(words("table.waiting_for_others"))
    if now.status is Status.BETTING and now.hand is None:
        first = "table.first_bet" if isinstance(now.purse, Chips) else "table.first_deal"
        return Caption(words(first, key=key))
    return None


def table_status(now: Snapshot[Any, Any], figure: str | None, words: Words) -> tuple[str, ...]:
    """`figure` is the bankroll or the score, if it is wanted."""
    if now.daily and now.hand:
        hand = words("daily.hand", number=now.hand.number, count=now.daily.hands)
        return (
            words("daily.title"),
            hand,
            words("daily.score", score=format_change(sum(now.daily.scores))),
        )
    if now.practice:
        return (words("table.practice"),)
    parts = [words("table.round", number=now.hand.number)] if now.hand else []
    if match := now.match:
        number = min(match.played + 1, match.hands)
        return (words(f"match.status.{match.phase}", number=number, count=match.hands),)
    if figure:
        figure = f"◉ {figure}"
        change = f" ({format_change(now.tally.net)})"
        show_change = isinstance(now.purse, Chips) and now.tally.net
        parts.append(figure + change if show_change and len(figure + change) < 22 else figure)
    return tuple(parts)


def _daily_mark(game: str, score: int) -> Phrase:
    kind = "above" if score > 0 else "below" if score < 0 else "par"
    return Phrase(f"{game}.daily.{kind}", amount=format_chips(abs(score)))
