import tomllib
from collections import Counter
from random import Random

import msgspec
import pytest
from msgspec.structs import replace

from cardhall.core.errors import CardhallError, IllegalMove, OutOfCards
from cardhall.core.language import Words
from cardhall.core.money import chips
from cardhall.doudizhu.engine.rules import DouDizhuRules
from cardhall.doudizhu.game import GAME
from tests.doudizhu.tables import DATA, played, played_at_random, reference_hands, shuffled, stacked


def test_reference_hands_give_their_net():
    hands = list(reference_hands("doudizhu-hands.toml"))
    assert len(hands) == 61
    for deal, moves, net in hands:
        GAME.check_cards(deal.rules, deal.cards)
        assert list(played(deal, *moves).net) == [chips(points) for points in net]


def test_illegal_reference_hands_are_refused():
    def accepted(deal, moves):
        try:
            GAME.check_cards(deal.rules, deal.cards)
            return played(deal, *moves).turn is None
        except CardhallError:
            return False

    hands = reference_hands("doudizhu-illegal.toml")
    assert [accepted(deal, moves) for deal, moves, _ in hands] == [False] * 30


def test_the_preset_holds_the_defaults_and_each_key_has_help():
    preset = tomllib.loads((DATA.parents[1] / "config/doudizhu.toml").read_text("utf-8"))
    rules = msgspec.convert(preset, DouDizhuRules)
    assert rules == DouDizhuRules(name=rules.name, description=rules.description)
    for table in ("bidding", "plays", "scoring"):
        assert all(Words()(f"doudizhu.keys.{table}.{key}") for key in preset[table])
    assert list(map(str, GAME.summary(rules))) == [
        "Bombs double",
        "Spring doubles",
        "Four with two",
    ]


def test_when_all_pass_nobody_scores():
    round = played(shuffled(1), "bid 0", "bid 0", "bid 0")
    assert (round.turn, round.net, round.view(0).phase) == (None, (0, 0, 0), "over")
    assert str(round.outcome(1).summary) == "All passed"


def test_a_bid_of_3_ends_the_bidding_and_takes_the_kitty():
    round = played(shuffled(1), "bid 1", "bid 3")
    view = round.view(2)
    assert (view.landlord, view.turn, view.counts, view.stake.total) == (1, 1, (17, 20, 17), 3)
    assert set(view.kitty) == set(shuffled(1).cards[51:]) < set(round.view(1).hand)


@pytest.mark.parametrize(
    ("moves", "reason"),
    [
        (["bid 2", "bid 2"], "a bid must be above 2"),
        (["bid 4"], '"4" is not a bid: bid 1, 2 or 3, or 0 to pass'),
        (["bid 1", "pass"], "the bidding is not over"),
        (["3"], "the bidding is not over"),
        (["bid 3", "bid 0"], "the bidding is over"),
        (["bid 3", "333345"], "this table does not allow four with two"),
        (["bid 3", "A"], "the hand lacks A"),
        (["bid 0", "bid 0", "bid 0", "3"], "the hand is over"),
    ],
)
def test_a_refused_move_changes_nothing_and_the_view_gives_the_same_reason(moves, reason):
    round = played(stacked(plays={"four_with_two": False}), *moves[:-1])
    before = round.view(round.turn)
    with pytest.raises(IllegalMove) as refused:
        round.apply(moves[-1])
    assert str(refused.value) == str(before.refusal(moves[-1])) == reason
    assert round.view(round.turn) == before
    assert moves[-1] not in round.legal_moves()


def test_a_deal_needs_54_cards_and_no_bets():
    with pytest.raises(OutOfCards):
        GAME.start(replace(stacked(), cards=stacked().cards[:53]))
    with pytest.raises(IllegalMove):
        GAME.start(replace(stacked(), bets=[5]))


def test_a_play_may_be_typed_in_any_order_and_case():
    round = played(stacked("TJQKA"), "bid 3", "a k q j 10", "PASS")
    assert GAME.write_moves(round.moves) == {"bids": [3], "moves": ["TJQKA", "pass"]}
    assert [str(GAME.describe(m)) for m in round.moves] == [
        "Bid 3",
        "10 J Q K A (straight of 5)",
        "Pass",
    ]


def test_a_hand_file_may_not_put_bids_among_the_moves():
    with pytest.raises(CardhallError, match="belongs in `bids`"):
        GAME.read_moves(DouDizhuRules(), {"bids": ["1"], "moves": ["bid 3"]})


def test_the_score_is_worked_out_from_the_bid_the_bombs_and_the_spring():
    moves = ["3333", "pass", "pass", "BR", "pass", "pass", "2", "pass", "pass"]
    moves += ["4", "pass", "pass", "4", "pass", "pass", "456789TJQKA"]
    round = played(stacked("333344456789TJQKA"), "bid 2", "bid 0", "bid 0", *moves)
    stake = round.view(1).stake
    assert (stake.bid, stake.bomb_factor, stake.spring_factor, stake.total) == (2, 4, 2, 16)
    assert round.net == (chips(32), chips(-16), chips(-16))
    assert round.outcome(0).special
    assert round.outcome(0).moves == set(GAME.move_kinds) - {"pass", "grab", "double", "open"}
    assert round.outcome(1).moves == {"pass"}


def test_cards_are_dealt_one_at_a_time_round_the_table():
    round = GAME.start(shuffled(1))
    assert [round.view(0, at).counts for at in (0, 1, 5, 54)] == [
        *((0, 0, 0), (1, 0, 0), (2, 2, 1), (17, 17, 17))
    ]
    assert [round.view(0, at).phase for at in (53, 54)] == ["dealing", "bidding"]


def test_the_view_answers_the_screens_questions():
    round = played(stacked(), "bid 3", "BR")
    view = round.view(1)
    assert not view.can_beat
    assert [turn and turn.play.cards for turn in view.last_turns] == ["BR", None, None]
    assert (view.unseen["R"], view.unseen["3"], view.unseen["7"], view.unseen["8"]) == (0, 4, 1, 0)
    assert str(round.view(2).refusal("pass")) == "it is not your turn"


@pytest.mark.parametrize("seed", range(12))
def test_cards_are_conserved_and_scores_sum_to_zero(seed):
    round = played_at_random(seed)
    for at in range(54, len(round.events) + 1):
        view = round.view(None, at, reveal=True)
        cards = [card for turn in view.history for card in turn.cards]
        cards += [card for hand in view.hands for card in hand]
        cards += view.kitty if view.landlord is None else ()
        assert Counter(cards) == Counter(shuffled(seed).cards)
    assert sum(round.net) == 0
    assert sum(event.kind == "move" for event in round.events) == len(round.moves)


@pytest.mark.parametrize("seed", range(12))
def test_a_view_is_the_same_wherever_the_hidden_cards_lie(seed):
    round, deal, rng = played_at_random(seed), shuffled(seed), Random(seed)
    for made in range(0, len(round.moves), 4):
        seat = rng.choice([0, 1, 2, None])
        view = round.view(seat, 54 + made)
        shown = {*view.hand, *view.kitty, *(card for turn in view.history for card in turn.cards)}
        # Cards of a rank that has been played stay put, since a move does not name its suits.
        ranks = {card.rank for turn in view.history for card in turn.cards}
        hidden = [card for card in deal.cards if card not in shown and card.rank not in ranks]
        swap = dict(zip(hidden, rng.sample(hidden, len(hidden)), strict=True))
        other = replace(deal, cards=[swap.get(card, card) for card in deal.cards])
        assert played(other, *round.moves[:made]).view(seat) == view
        assert all(hand is None for n, hand in enumerate(view.hands) if n != seat)
