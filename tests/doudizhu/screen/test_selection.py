"""Choosing cards, with no screen. Time passes only when a test says so."""

from random import Random

import pytest

from cardhall.core.cards import DECK, JOKERS, Card, parse_cards
from cardhall.doudizhu.engine.events import Turn
from cardhall.doudizhu.engine.legality import check_move, first_of
from cardhall.doudizhu.engine.plays import move_of
from cardhall.doudizhu.engine.ranks import RANKS, fanned, in_order, ranks_of
from cardhall.doudizhu.engine.rules import DouDizhuRules
from cardhall.doudizhu.engine.spelling import play_in
from cardhall.doudizhu.engine.wild import WILD_RANKS, sparing_plays
from cardhall.doudizhu.screen.selection import SEEN, Selection
from cardhall.doudizhu.screen.situation import Situation, form_of, starting_from

PACK = [*DECK, *map(Card, JOKERS)]
RUN = "3345567889TJJQKAA"
LOOK = 2 * SEEN


class Player:
    def __init__(self, hand, to_beat="", wild=""):
        self.now, self.selection = 0.0, Selection(lambda: self.now)
        self.hand = fanned(first_of(hand, PACK))
        self.face(to_beat, wild)

    def face(self, to_beat, wild="", turn=0):
        self.situation = Situation(play_in(to_beat, wild) if to_beat else None, wild, turn=turn)
        self.selection.follow(self.hand, self.situation)

    def type(self, keys, gap=0.0):
        """A "<" is Backspace."""
        for key in keys:
            self.now += gap
            self.selection.take_back() if key == "<" else self.selection.add_rank(key)
        return self.selection.ranks

    def card(self, rank, copy=0):
        return [card for card in self.hand if card.rank == rank][copy]

    def tap(self, rank, copy=0, after=1.0):
        self.now += after
        self.selection.sweep(self.card(rank, copy), self.card(rank, copy))
        return self.selection.ranks

    def drag(self, first, last):
        self.now += 1
        start, end = self.hand.index(self.card(first)), self.hand.index(self.card(last, -1))
        for card in self.hand[start : end + 1]:
            self.selection.sweep(self.hand[start], card, starting=card == self.hand[start])
        return self.selection.ranks

    def enter(self, after=0.0):
        """The play that the engine takes, if one is sent and it does."""
        self.now += after
        self.selection.interrupt()
        if not self.selection.confirm(self.now):
            return None
        move, (to_beat, wild, *_) = self.selection.move, self.situation
        made = check_move(move, DouDizhuRules(), "playing", 0, (), self.hand, to_beat, wild)
        if not isinstance(made, Turn):
            return None
        assert set(made.cards) == set(self.selection.cards)
        return made.play


def dealt(rng, wild_game):
    """A player who can move, leading or following, and their plays."""
    while True:
        pack, wild = rng.sample(PACK, len(PACK)), rng.choice(WILD_RANKS) * wild_game
        hand = ranks_of(pack[: rng.randint(5, 20)])
        theirs = sparing_plays(ranks_of(pack[20:40]), wild)
        to_beat = any_kind(rng, theirs) if rng.random() < 0.7 else None
        if plays := sparing_plays(hand, wild, to_beat):
            return Player(hand, move_of(to_beat) if to_beat else "", wild), plays


def any_kind(rng, plays):
    kind = rng.choice(sorted({play.kind for play in plays}))
    return rng.choice([play for play in plays if play.kind is kind])


def gap(rng):
    return rng.choice([0, 0, 0.05, 0.3, SEEN, 3])


@pytest.mark.parametrize("wild", [False, True])
def test_the_ranks_of_a_play_make_that_play_in_any_order_and_at_any_speed(wild):
    rng = Random(1)
    for _ in range(300):
        player, plays = dealt(rng, wild)
        play, situation = any_kind(rng, plays), player.situation
        keys = rng.sample(play.cards, len(play.cards))
        early = rng.choice([0, rng.randint(0, len(keys))])
        player.selection.follow(player.hand, situation._replace(to_beat=None, turn=-1))
        for place, key in enumerate([*keys, ""]):
            if place == early:
                player.selection.follow(player.hand, situation)
            if rng.random() < 0.1:
                player.type(rng.choice(RANKS) + "<", gap(rng))
            player.type(key, gap(rng))
        assert player.enter(gap(rng)) == play


@pytest.mark.parametrize("wild", [False, True])
def test_keys_that_are_no_play_send_no_other_unseen(wild):
    rng, offers = Random(2), 0
    for _ in range(300):
        player, plays = dealt(rng, wild)
        keys = [key for key in any_kind(rng, plays).cards if rng.random() < 0.8]
        keys += rng.choices(rng.choice([RANKS, ranks_of(player.hand)]), k=rng.choice([0, 1, 2, 6]))
        for key in rng.sample(keys, len(keys)):
            player.type(key, rng.random() * SEEN)
        if play := player.enter(rng.random() * SEEN):
            only_reading = play.spent == in_order(keys) and len(player.selection.readings) == 1
            assert play.cards == in_order(keys) or only_reading
        else:
            shown = player.selection.play
            made = player.enter(LOOK)
            assert made == (shown if player.situation.allows(shown) else None)
            offers += made is not None
    assert offers > 25


@pytest.mark.parametrize(
    ("hand", "to_beat", "raised"),
    [
        (RUN, "", "3456789TJQKA"),
        (RUN, "45678", "6789T"),
        (RUN, "77", "88"),
        (RUN, "7", "9"),
        ("33445566778A", "", "345678"),
        ("3334445566A", "", "3334445566"),
        ("3444599JJJA", "7778", "3JJJ"),
        ("3466669KA", "77", "6666"),
        ("3466669KA", "5", "9"),
    ],
)
def test_a_drag_or_a_typed_run_raises_the_best_play_within_it(hand, to_beat, raised):
    assert Player(hand, to_beat).drag("3", "A") == raised
    typist = Player(hand, to_beat)
    assert typist.type(hand) == raised
    assert (typist.enter(), typist.enter(LOOK).cards) == (None, raised)


def test_a_drag_keeps_a_whole_play_and_the_parts_of_one():
    player = Player("33344479KK")
    assert [player.drag("7", "9"), player.drag("3", "4")] == ["79", "33344479"]
    assert player.drag("3", "K") == ""


@pytest.mark.parametrize(
    ("hand", "to_beat", "touched", "raised"),
    [
        ("356789KK", "45678", "7", "56789"),
        ("356789TK", "45678", "7", "7"),
        ("356789TK", "45678", "T", "6789T"),
        ("399KKK", "55", "K", "KK"),
        ("39999K", "55", "9", "99"),
        ("39999K", "QQ", "9", "9999"),
        ("33KK", "55", "3", "3"),
        ("34QQQKKK", "5556", "Q", "QQQ"),
        ("344QQQ", "55566", "Q", "44QQQ"),
        ("3KBR", "55", "B", "BR"),
        ("3KBR", "5", "B", "B"),
        ("3KK", "", "K", "K"),
    ],
)
def test_one_card_of_the_only_answer_raises_the_rest(hand, to_beat, touched, raised):
    assert Player(hand, to_beat).tap(touched) == Player(hand, to_beat).type(touched) == raised


def test_what_is_put_back_stays_down_until_the_next_turn():
    player = Player("3KKKAA", "55")
    assert [player.tap("K"), player.tap("K", 1), player.tap("K")] == ["KK", "K", ""]
    assert [player.tap("K", 2), player.tap("K", 2), player.tap("A")] == ["K", "", "AA"]
    assert [player.type("<"), player.type("A"), player.type("A<")] == ["", "A", "A"]
    player.type("<")
    player.face("66", turn=3)
    assert player.tap("K") == "KK"


def test_a_card_that_a_drag_left_out_can_be_added():
    player = Player("33445567")
    assert [player.drag("3", "7"), player.tap("3", 1)] == ["34567", "334567"]


def test_two_quick_taps_on_a_pair_raise_it_and_a_tap_needs_no_wait():
    player = Player("3KK", "55")
    assert [player.tap("K"), player.tap("K", 1, after=0.2)] == ["KK", "KK"]
    player = Player("3KK", "55")
    player.tap("K")
    assert player.enter().cards == "KK"


def test_two_tries_that_are_typed_ahead_do_not_join_into_a_third():
    player = Player(RUN)
    player.type("34")
    assert player.enter() is None
    player.type("567")
    assert (player.enter(), player.enter(LOOK).cards) == (None, "34567")


def test_a_key_with_no_card_is_asked_about_however_slowly_it_was_typed():
    player = Player("34567K")
    player.type("345678", gap=3)
    assert [player.enter(3), player.enter(0.1)] == [None, None]
    assert player.enter(LOOK).cards == "34567"


def test_a_pair_can_be_chosen_from_a_hand_that_has_no_suits():
    player = Player("")
    player.selection.follow(parse_cards("7 7 7h 9 B"), Situation())
    player.type("77B")
    assert (player.selection.move, len(set(player.selection.hand))) == ("77B", 5)


@pytest.mark.parametrize(
    ("keys", "move"),
    [("34567", "(3)4567"), ("45678", "4567(8)"), ("KK", "K(K)"), ("K9", "K(K)"), ("9", "9")],
)
def test_a_wild_card_rises_for_a_rank_that_is_lacking(keys, move):
    player = Player("45679K", wild="9")
    player.type(keys)
    assert move_of(player.enter()) == move


@pytest.mark.parametrize("keys", ["8", "K8", "4567Q"])
def test_a_wild_card_is_never_read_as_another_rank_than_was_typed(keys):
    player = Player("45679K", wild="9")
    player.type(keys)
    assert "9" in player.selection.ranks and player.enter(LOOK) is None


def test_the_strongest_reading_is_offered_and_the_others_follow():
    player, forms = Player("3339K", wild="9"), []
    player.drag("3", "9")
    for _ in range(3):
        forms.append(form_of(player.selection.play)[0])
        player.selection.next_reading()
    assert forms == ["soft_bomb", "trio_single", "soft_bomb"]
    assert move_of(player.enter()) == "3339"


@pytest.mark.parametrize(("last", "raised"), [("9", "3456789"), ("6", "33666")])
def test_a_drag_takes_a_wild_card_from_outside_only_as_its_own_rank(last, raised):
    player = Player("334566677889K", wild="7")
    player.hand = sorted(player.hand, key=lambda card: card.rank == "7")
    player.face("", "7")
    assert player.drag("3", last) == raised


def test_a_reading_that_was_not_typed_waits_to_be_seen():
    player = Player("34567K", "34567", wild="3")
    player.type("34567")
    assert (player.enter(), move_of(player.enter(LOOK))) == (None, "4567(8)")


@pytest.mark.parametrize(
    ("hand", "to_beat", "touched", "move"),
    [("9KKA", "55", "K", "KK"), ("9KKA", "55", "A", "A(A)"), ("3339A", "5", "3", "3")],
)
def test_a_wild_card_completes_an_answer_only_where_it_must(hand, to_beat, touched, move):
    player = Player(hand, to_beat, wild="9")
    player.tap(touched)
    assert move_of(player.selection.play) == move


@pytest.mark.parametrize(
    ("raised", "order"),
    [("", "K,,55,5,9"), ("5", "55,5,K,,9"), ("59", "5,9,K,,55"), ("3", "K,,55,5,9")],
)
def test_hints_start_from_what_is_raised(raised, order):
    assert starting_from(raised, ["K", "", "55", "5", "9"], str) == order.split(",")
