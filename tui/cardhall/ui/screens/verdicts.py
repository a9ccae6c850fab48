"""A review's verdicts, and a hand played another way, in words."""

from msgspec.structs import replace

from cardhall.core.game import Standard, Verdict
from cardhall.core.games import AnyGame
from cardhall.core.language import Phrase
from cardhall.core.money import CHIP, format_change, format_chips
from cardhall.core.what_if import WhatIf


def cost_in_words(verdict: Verdict) -> str:
    if verdict.chance is None:
        return format_chips(max(round(verdict.cost * CHIP), 1))
    return f"{verdict.cost:.0%}"


def value_in_words(verdict: Verdict, value: float) -> str:
    if verdict.chance is not None:
        return f"{value:.0%}"
    return f"{value:+z,.{2 if verdict.kind == 'exact' else 1}f}".replace("-", "−")


def verdict_in_words(
    game: AnyGame, move: str, verdict: Verdict, mistake: bool, standard: Standard
) -> Phrase:
    kind = "mistake" if mistake else "best" if not verdict.cost else "near"
    kind = "more" if verdict.more and not mistake else kind
    kind = f"beats_{standard.kind}" if verdict.usual else kind
    kind = f"missed_{verdict.missed}" if verdict.missed else kind
    return Phrase(
        f"{'study' if verdict.kind == 'points' else 'replay'}.{verdict.kind}.{kind}",
        move=game.describe(move),
        best=game.describe(verdict.best),
        usual=game.describe(verdict.usual or verdict.best),
        cost=cost_in_words(verdict),
        perfect=game.describe(verdict.perfect or verdict.best),
        more=cost_in_words(replace(verdict, cost=verdict.more)),
        chance=f"{verdict.chance or 0:.0%}",
        after=f"{max((verdict.chance or 0) - verdict.cost, 0):.0%}",
    )


def what_if_in_words(trial: WhatIf) -> Phrase:
    amounts = {"net": trial.net, "real": trial.real, "skill": trial.skill, "luck": trial.luck}
    figures = {name: format_change(amount) for name, amount in amounts.items()}
    said = Phrase("study.what_if", move=trial.record.game.briefly(trial.move), **figures)
    return Phrase("study.invented", said=said) if trial.invented else said
