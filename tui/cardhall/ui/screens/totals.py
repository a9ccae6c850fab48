"""Draws the statistics of a run of hands."""

from cardhall.core.games import game_named
from cardhall.core.language import Words
from cardhall.core.money import format_change, format_chips
from cardhall.store.reviews import Habit
from cardhall.store.statistics import Statistics
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.look import Look
from cardhall.ui.drawing.plot import draw_bars
from cardhall.ui.drawing.text import percent, width, wrap

MOST_HABITS = 10


def draw_totals(total: Statistics, canvas: Canvas, look: Look) -> int:
    """As much as the canvas has rows for, the most telling first. Gives the rows used."""
    words, theme = look.words, look.theme
    roomy = canvas.height >= 30
    y = 0

    def figure(label: str, value: str, colour: str = theme.text) -> None:
        nonlocal y
        # A label may hold a figure too, so neither is cut: the value moves down a line.
        canvas.line(y, label, theme.muted)
        y += width(label + value) >= canvas.width
        canvas.right(y, value, colour, bold=True)
        y += 1

    def amount(key: str, value: int) -> None:
        figure(words(f"history.total.{key}"), format_change(value), look.tone(value))

    figure(words("history.total.hands"), f"{total.hands:,}")
    figure(words("history.total.results"), f"{total.wins:,} · {total.pushes:,} · {total.losses:,}")
    for role, (wins, hands) in total.roles.items():
        figure(words(role), f"{wins:,}/{hands:,} · {percent(wins / hands, 0, signed=False)}")
    for game, count in total.specials.items():
        if game_named(game).special:
            figure(words(f"{game}.special"), f"{count:,}")
    figure(words("history.total.streaks"), f"{total.longest_wins} · {total.longest_losses}")
    if total.bet:
        share = percent(total.net / total.bet)
        figure(
            words("history.total.return", bet=format_chips(total.bet)), share, look.tone(total.net)
        )
        amount("net", total.net)
    judged = total.judged
    if judged.hands:
        for key in ("edge", "mistakes", "luck"):
            amount(key, getattr(judged, key))
    if judged.decisions:
        figure(
            words("history.total.accuracy", count=judged.decisions),
            percent(judged.accuracy, signed=False),
        )
    if trend := judged.trend:
        figure(words("history.total.trend"), percent(trend[-1], 0, signed=False))
        left = width(words("history.total.trend")) + 1
        bars = canvas.area(left, y - 1, min(canvas.width - left - 5, 2 * len(trend)), 1)
        span = min(*trend, 0.9), 1
        draw_bars(
            bars, trend, lambda n: look.tone(trend[n] - judged.accuracy), span=span, stretch=True
        )
    if judged.more:
        figure(words("history.total.more"), format_change(judged.more), theme.muted)
    if total.side_bet:
        label = words("history.total.side_bets", bet=format_chips(total.side_bet))
        figure(label, format_change(total.side_net), look.tone(total.side_net))
    if total.fresh_starts:
        label = words("history.total.afresh", count=total.fresh_starts)
        figure(label, format_change(total.adjusted), theme.muted)
    if total.to_review:
        figure(words("history.total.reviewing"), f"{total.to_review:,}", theme.muted)
    if total.score or not total.bet:
        amount("score", total.score)
    if len(total.plot) > 1:
        tall = 9 if roomy else 4
        _plot(canvas.area(0, y + roomy, canvas.width, tall), total, look)
        y += tall + 2 * roomy
    if judged.habits and y + 2 < canvas.height:
        canvas.line(y, words("history.total.habits"), theme.accent, bold=True)
        y += 1
    for habit in judged.habits[:MOST_HABITS]:
        text = habit_in_words(habit, words)
        if y + len(wrap(text, canvas.width)) > canvas.height:
            break
        y = canvas.paragraph(y, text, theme.text)
    return y + 1


def habit_in_words(habit: Habit, words: Words) -> str:
    cost = format_chips(habit.cost if habit.cost < 1000 else round(habit.cost, -2))
    return words.sentence("history.total.habit", what=habit.what, count=habit.times, cost=cost)


def _plot(canvas: Canvas, total: Statistics, look: Look) -> None:
    points, theme = total.plot, look.theme
    kind = "running" if not total.one_preset else "bankroll" if total.bet else "score"
    canvas.line(0, look.words(f"history.plot.{kind}"), theme.accent, bold=True)
    high, low = format_chips(max(points)), format_chips(min(points))
    margin = max(width(high), width(low)) + 1
    axis = canvas.area(0, 1, margin - 1, canvas.height - 1)
    axis.right(0, high, theme.muted)
    axis.right(axis.height - 1, low, theme.muted)
    bars = canvas.area(margin, 1, canvas.width - margin, canvas.height - 1)
    draw_bars(bars, points, lambda index: look.tone(points[index] - points[0]), stretch=True)
