"""Blackjack in words, for any front end: a table's rules, paytables, questions and scores."""

from cardhall.blackjack.engine.hand import Move
from cardhall.blackjack.engine.legality import FREE_DOUBLES, totals_in_words
from cardhall.blackjack.engine.paytable import Line, SideBet
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.engine.stakes import most_spots
from cardhall.blackjack.engine.view import BlackjackView
from cardhall.core.language import Phrase, named
from cardhall.core.money import format_chips


def summary(rules: BlackjackRules) -> list[Phrase]:
    return _rules_in_words(rules, "blackjack.brief", usual=False)


def cloth(rules: BlackjackRules) -> tuple[list[Phrase], list[Phrase]]:
    """What is printed on the felt: in capitals, and in smaller type below."""
    high, _, low = rules.payout.blackjack.partition(":")
    free = rules.dealer.free_draw
    dealer = f"soft_17_{rules.dealer.soft_17}" if free == "never" else f"free_draw_{free}"
    large = [Phrase("blackjack.cloth.pays", high=high, low=low)] if rules.naturals else []
    large.append(Phrase(f"blackjack.cloth.{dealer}"))
    small = [rule for rule in summary(rules) if not rule.key.endswith((".pays", dealer))]
    return large, small


def explanation(rules: BlackjackRules) -> list[Phrase]:
    return _rules_in_words(rules, "blackjack.explain", usual=True)


def conditions(line: Line) -> list[Phrase]:
    """What a paytable's line asks of the cards."""
    said = []
    for key, value in (("count", line.count), ("total", line.total)):
        if value:
            span = "–".join(map(str, value)) if isinstance(value, tuple) else value
            said.append(Phrase(f"blackjack.paytable.{key}", number=span))
    if line.ranks and line.ranks.islower():
        said.append(Phrase(f"blackjack.paytable.ranks_{line.ranks}"))
    elif line.ranks:
        said.append(named(line.ranks.replace("T", "10")))
    if line.suits:
        said.append(Phrase(f"blackjack.paytable.suits_{line.suits}"))
    for key, number in (("matches", line.matches), ("suited_matches", line.suited_matches)):
        if number is not None:
            said.append(Phrase(f"blackjack.paytable.{key}", number=number))
    if line.dealer_natural is not None:
        said.append(
            Phrase(f"blackjack.paytable.dealer_{'has' if line.dealer_natural else 'lacks'}")
        )
    return said


def side_bet_terms(bet: SideBet, value: float) -> Phrase:
    """`value` is what a chip on it expects."""
    return Phrase(
        "blackjack.paytable.terms",
        cards=Phrase(f"blackjack.paytable.cards_{bet.cards.rpartition('+')[2]}"),
        max=f"{bet.max:,}",
        edge=Phrase(
            f"blackjack.paytable.{'your' if value > 0 else 'house'}_edge", share=f"{abs(value):.2%}"
        ),
    )


def offer(view: BlackjackView) -> Phrase:
    """The question that the view's decision asks, unless that is how to play the hand."""
    assert view.decision is not None
    seat, hand, question = view.decision
    stake = view.seats[seat].hands[hand].stake
    amounts = {"half": format_chips(stake // 2), "bet": format_chips(stake)}
    return Phrase(f"blackjack_ui.ask.{question}", **amounts)


def move_label(view: BlackjackView, move: Move) -> Phrase:
    return Phrase(f"blackjack_ui.free_{move}" if move in view.free else f"blackjack.move.{move}")


def match_points(rounds: int, wins: int, losses: int) -> dict[str, int]:
    """The score of a game for points, in which a tie counts for both sides."""
    return {"you": rounds - losses, "dealer": rounds - wins}


def final_score(rounds: int, wins: int, losses: int) -> Phrase:
    winner = "you" if wins > losses else "dealer" if losses > wins else "nobody"
    return Phrase(f"blackjack_ui.final.{winner}", **match_points(rounds, wins, losses))


def _rules_in_words(rules: BlackjackRules, topic: str, *, usual: bool) -> list[Phrase]:
    """With `usual`, the rules that nearly every table shares are spelled out too."""
    dealer, player, payout, stakes = rules.dealer, rules.player, rules.payout, rules.stakes
    chips = not rules.for_points
    splits, doubles = player.max_hands > 1, player.double != "none"
    totals = player.double_totals
    free_totals = [points for points in FREE_DOUBLES if points in (totals or FREE_DOUBLES)]
    stands = dealer.soft_17 == "stand"
    shuffles_always = rules.shoe.penetration == 0 or rules.decks is None
    # Unless the dealer has looked, a natural can turn up after a hand has won outright.
    late_natural = rules.naturals and not (rules.peeks or rules.exposed)
    naturals_push = rules.naturals and not payout.natural_wins_ties
    unless = "_but_natural" * late_natural
    unless_21 = "_but_natural" * (late_natural or naturals_push)
    five_cards = f"five_cards_{payout.five_cards}{unless * (payout.five_cards == 'win')}"
    said = {
        "points": rules.for_points,
        "decks" if rules.decks else "infinite": True,
        "no_tens": not rules.shoe.pip_tens,
        "pays": rules.naturals,
        dealer.hole_card: rules.exposed or (rules.naturals and (not rules.peeks or usual)),
        "pushes_on_22": dealer.pushes_on_22,
        "free_doubles": doubles and player.free_doubles and bool(free_totals),
        "free_splits": splits and player.free_splits,
        f"twenty_one_wins{unless_21}": payout.twenty_one_wins,
        "natural_wins_ties": rules.naturals and payout.natural_wins_ties,
        "naturals_push": naturals_push and (usual or payout.ties == "dealer"),
        "bonuses": bool(payout.bonuses),
        "side_bets": bool(rules.offered),
        "draws_out": usual and any(bet.cards == "dealer" for bet in rules.offered.values()),
        "no_naturals": not rules.naturals and (chips or usual),
        "soft_17_hit": dealer.soft_17 == "hit",
        "soft_17_stand" if dealer.free_draw == "never" else "draws_to_16": stands and usual,
        f"free_draw_{dealer.free_draw}": dealer.free_draw != "never",
        five_cards: payout.five_cards != "none",
        f"charlie{unless}": payout.charlie != "none",
        f"ties_{payout.ties}": payout.ties != "push" or usual,
        f"surrender_{player.surrender}": player.surrender != "none",
        f"double_{'totals' if totals else player.double}": chips
        and (player.double != "any" or usual),
        "double_any_cards": doubles and player.double_any_cards,
        f"rescue{unless * usual}": doubles and player.rescue,
        "max_hands": splits and (player.max_hands < 4 or usual),
        "no_split": chips and not splits,
        "double_after_split": splits and doubles and player.double_after_split and usual,
        "no_double_after_split": splits and doubles and not player.double_after_split,
        "resplit_aces": player.max_hands > 2 and player.resplit_aces,
        "hit_split_aces": splits and player.hit_split_aces,
        "one_card_on_aces": splits and not player.hit_split_aces and usual,
        "hit_soft_21": player.hit_soft_21 and not payout.twenty_one_wins,
        "insurance": rules.insures and usual,
        "even_money": rules.insures and naturals_push and rules.natural_pays == 1.5 and usual,
        "no_insurance": rules.naturals and not (player.insurance or rules.exposed),
        "face_down": rules.shoe.face_down,
        "shuffle_always" if shuffles_always else "penetration": usual,
        "limits": chips and usual,
        "spots": chips and usual and most_spots(rules) > 1,
    }
    high, _, low = payout.blackjack.partition(":")
    values: dict[str, dict[str, object]] = {
        "pays": {"high": high, "low": low},
        "decks": {"count": rules.decks},
        "max_hands": {"count": player.max_hands},
        f"charlie{unless}": {"count": payout.charlie},
        "free_doubles": {"totals": totals_in_words(free_totals or FREE_DOUBLES)},
        "double_totals": {"totals": totals and totals_in_words(totals)},
        "spots": {"count": most_spots(rules)},
        "penetration": {"share": f"{rules.shoe.penetration:.0%}"},
        "limits": {"min": f"{stakes.min:,}", "max": f"{stakes.max:,}", "step": f"{stakes.step:,}"},
    }
    return [Phrase(f"{topic}.{k}", **values.get(k, {})) for k, true in said.items() if true]
