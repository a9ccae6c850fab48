"""The help says what the engine does."""

import pytest

from cardhall import deal, load_preset
from cardhall.blackjack.engine.events import SeatState
from cardhall.blackjack.engine.hand import Hand
from cardhall.blackjack.engine.rules import BlackjackRules, Dealer
from cardhall.blackjack.engine.settle import dealer_draws
from cardhall.blackjack.engine.summary import explanation, summary
from cardhall.core.cards import parse_cards
from cardhall.core.language import Words
from cardhall.doudizhu.engine.legality import kind_name
from cardhall.doudizhu.engine.plays import play_of
from cardhall.doudizhu.engine.rules import DouDizhuRules
from cardhall.doudizhu.engine.scoring import stake_of
from cardhall.settings.keys import build

MUST_STAND = {"en": "must stand on any 17", "zh": "都必须停牌", "ja": "ハードでも必ず止まります"}


@pytest.mark.parametrize("language", MUST_STAND)
@pytest.mark.parametrize("soft_17", ["stand", "hit"])
@pytest.mark.parametrize("free_draw", ["never", "soft", "always"])
def test_the_dealer_is_said_to_stand_on_17_just_where_that_is_so(language, soft_17, free_draw):
    rules = BlackjackRules(dealer=Dealer(soft_17=soft_17, free_draw=free_draw))
    twenty, *seventeens = (Hand(cards=list(parse_cards(c))) for c in ("Ts Th", "As 6h", "Td 7h"))
    seat = SeatState(0, None, 0, {}, [twenty])
    stands = not any(dealer_draws(rules, dealer, [seat]) for dealer in seventeens)
    said = " ".join(map(Words(language), explanation(rules)))
    assert (MUST_STAND[language] in said) == stands


@pytest.mark.parametrize("hole_card", ["peek", "no-peek", "original-bets-only", "exposed"])
@pytest.mark.parametrize("natural_wins_ties", [True, False])
def test_21_is_said_always_to_win_just_where_it_does(hole_card, natural_wins_ties):
    changes = {"dealer.hole_card": hole_card, "payout.natural_wins_ties": natural_wins_ties}
    table, nets = load_preset("spanish-21", changes), []
    for cards in ("6 K 5 A Q", "A K Q A"):
        hand = deal(table, bet=10, cards=cards)
        while not hand.over:
            hand.apply("hit")
        nets += hand.net * (bool(hand.moves) or cards.startswith("A"))
    said = list(map(str, summary(build(BlackjackRules, table.rules))))
    assert ("21 always wins" in said) == (min(nets) > 0) != ("21 wins, not v blackjack" in said)


@pytest.mark.parametrize(
    ("changes", "true", "false"),
    [
        ({"payout.charlie": 5}, "5 cards win", "except against"),
        ({"payout.charlie": 5, "dealer.hole_card": "no-peek"}, "5 cards win, not v", "peeks"),
        ({"payout.five_cards": "win", "dealer.hole_card": "no-peek"}, "win, not v", "peeks"),
        ({"payout.ties": "dealer"}, "blackjacks push", "nobody wins"),
        ({"payout.natural_wins_ties": True}, "may buy insurance", "even money"),
        ({"payout.twenty_one_wins": True, "player.hit_soft_21": True}, "21 wins", "soft 21"),
        (
            {"player.free_doubles": True, "player.double": "10-11"},
            "two cards of hard 10 or 11",
            "hard 9",
        ),
    ],
)
def test_one_rule_is_told_as_the_others_leave_it(changes, true, false):
    rules = build(BlackjackRules, changes)
    said = " ".join(map(str, summary(rules) + explanation(rules)))
    assert true in said and false not in said


def test_chinese_names_plays_and_springs_as_players_do():
    words = Words("zh")
    names = [words(kind_name(play_of(cards))) for cards in ("34567", "334455", "333444")]
    assert names == ["顺子", "连对", "飞机"]
    three, four = play_of("3"), play_of("4")
    for plays, name in [([three, None, None, four], "春天"), ([three, four], "反春")]:
        stake = stake_of(DouDizhuRules(), [1], plays, open_hand=False, over=True)
        assert words(stake.factors[-1]) == f"2（{name}）"
