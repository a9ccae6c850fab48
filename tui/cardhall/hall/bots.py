"""Asks a game's bots for a move, and gets a legal one whatever they do."""

import asyncio
import logging
from collections.abc import Callable
from functools import partial

from cardhall.hall.hand import TableHand
from cardhall.protocol.people import Bot

log = logging.getLogger(__package__)

LONGEST_THOUGHT = 20.0


async def automatic_move(hand: TableHand, level: str | None = None) -> tuple[str, bool]:
    """The move of the bot whose turn it is, or of a person's stand-in, which may have a `level`.

    Also says whether that bot failed, so that a weaker one had to choose.
    """
    game, who, view = hand.game, hand.to_move, hand.round.view(hand.round.turn)
    levels = game.bot_levels
    choosers: list[Callable[[], str]] = [partial(game.stand_in_move, view)]
    if (level := who.level if isinstance(who, Bot) else level) is not None:
        strongest = levels.index(level) if level in levels else len(levels) - 1
        choosers[:0] = [partial(game.bot_move, view, each) for each in levels[strongest::-1]]
    else:
        choosers.append(partial(game.bot_move, view, levels[0]))
    for failures, choose in enumerate(choosers):
        try:
            async with asyncio.timeout(LONGEST_THOUGHT):
                move = await asyncio.to_thread(choose)
            if (reason := hand.round.refusal(move)) is None:
                return move, failures > 0
            log.error("a %s bot chose %r: %s", game.name, move, reason)
        except Exception:
            log.exception("a %s bot failed", game.name)
    return hand.round.legal_moves()[-1], True
