import asyncio
import io
import re
import subprocess
from contextlib import closing
from random import Random

import pytest

from cardhall.blackjack.course import tutor
from cardhall.core.game import Limits, SideLimit
from cardhall.core.language import LANGUAGES, Words
from cardhall.doudizhu.plain_input import read_play
from cardhall.hall.hall import Hall
from cardhall.plain.console import Console
from cardhall.plain.loop import Sitting
from cardhall.plain.wagers import read_wager, spell_wager
from cardhall.settings.folders import Home
from cardhall.store.database import Database
from tests.support import Stacked
from tests.terminal import CARDHALL, CTRL_C, Terminal, environment
from tests.ui.deals import BOMB_GAME
from tests.visiting import Visit


class Typist(io.StringIO):
    """Each answer is a line to type, or a function of the transcript that gives one."""

    def __init__(self, answers, transcript):
        super().__init__()
        self.answers, self.transcript = iter(answers), transcript

    def readline(self):
        answer = next(self.answers, None)
        answer = answer(self.transcript.getvalue()) if callable(answer) else answer
        return "" if answer is None else f"{answer}\n"


@pytest.fixture
def play(tmp_path):
    def play(preset, *answers, cards="", **settings):
        home, transcript = Home.at(tmp_path), io.StringIO()
        overrides = {key.replace("__", "."): value for key, value in settings.items()}
        with closing(Database(home.database)) as database:
            session = Visit(Hall(database, rng=Stacked(cards)), home, {}, overrides=overrides)
            console = Console(Typist(answers, transcript), transcript)
            with asyncio.Runner() as runner:
                Sitting(session, session.presets.load(preset), console, runner.run).run()
        return transcript.getvalue()

    return play


def own_preset(tmp_path, text, extends="vegas-strip"):
    (tmp_path / "presets").mkdir(exist_ok=True)
    (tmp_path / "presets/mine.toml").write_text(f'extends = "{extends}"\n{text}\n')


def test_a_bet_on_the_dealer_is_told_once_the_dealer_has_drawn(play):
    told = play("free-bet", "10 push 5", "stand", cards="Ts 6h 9d Tc 6s")
    assert told.count("Dealer's 22") == 1
    assert told.index("draws") < told.index("Dealer's 22") and "55" in told


def test_a_side_count_of_aces_is_told(play):
    told = play(
        "vegas-strip", "10", cards="As 6h 2d Tc", aids__count=True, aids__system="omega-2-aces"
    )
    assert "Spare aces -0.8, so the true count for betting is 0.2." in told


def test_a_round_is_told_in_sentences(play):
    assert play("vegas-strip", "25", "h", "stand", cards="Ts 9h 6d 8c 4s").splitlines()[2:] == [
        "The shoe is freshly shuffled.",
        "You have 1,000 chips. Your bet, from 10 to 500? Enter alone bets 10. 25",
        "",
        "Round 1.",
        "Your stake is 25.",
        "You have 10 of spades and 6 of diamonds: hard 16.",
        "The dealer shows the 9 of hearts.",
        "Your hard 16 against the dealer's 9."
        " Hit (h), Stand (s), Double (d), Surrender (r), Coach (c)? h",
        "You draw the 4 of spades: hard 20.",
        "Your hard 20 against the dealer's 9. Hit (h), Stand (s), Coach (c)? stand",
        "The dealer has 9 of hearts and 8 of clubs: hard 17.",
        "You beat the dealer.",
        "You win 25.",
        "You have 1,025 chips. Your bet, from 10 to 500? Enter alone bets 25. ",
        "You leave with 1,025 chips.",
        "Goodbye.",
    ]


@pytest.mark.parametrize("wrong", ["x", "-10", "10.5", "7", "9" * 5000, "1e1", "\x1b[2J", "²"])
def test_a_wrong_bet_asks_again_and_stakes_nothing(play, wrong):
    said = play("vegas-strip", wrong)
    assert said.count("Your bet") == 2
    assert re.search("is not an answer|outside the table's limits", said)
    assert "You leave with 1,000 chips." in said and "\x1b" not in said


def test_a_refused_move_says_why_and_wide_letters_work(play):
    said = play("vegas-strip", "１０", "p", "", "Ｓ", cards="T 9 6 8")
    assert "Not allowed: only two cards of equal value can split." in said
    assert said.count("Your hard 16") == 3 and "You lose 10." in said


def test_split_hands_and_insurance_are_told_apart(play):
    said = play("vegas-strip", "10", "yes", "p", "s", "s", cards="8s As 8h 7c Td 9d")
    assert "Hand 1 of 2: your hard 18 against the dealer's ace." in said
    assert "Your hand 2 has 8 of hearts and 9 of diamonds: hard 17." in said
    assert "Your hand 1: A push.\nYour hand 2: The dealer wins.\n" in said
    assert "Your insurance loses 5.\nYou lose 15." in said


def test_the_bots_of_the_settings_play_and_hidden_cards_stay_hidden(play, tmp_path):
    own_preset(tmp_path, "[shoe]\nface_down = true")
    said = play("mine", "", "look", "s", cards="Ts Kh 9h Td Qh 8c", bots__seats=1)
    before, after = said.split("Jack: Stand.")
    assert before.count("Jack has a face-down card and a face-down card.") == 2
    assert "king" not in before and "8 of clubs" not in before
    assert "Jack has king of hearts and queen of hearts: hard 20." in after
    assert "Jack wins 10." in after


def test_an_unfinished_hand_goes_on(play):
    assert "The hand is kept" in play("vegas-strip", "50", "h", cards="2s 9h 3d 8c 4s")
    said = play("vegas-strip", "s")
    assert "Your unfinished hand goes on." in said and "Your hard 9 against" in said
    assert "You leave with 950 chips." in said


def test_an_unfinished_hand_outlives_a_change_of_its_presets_game(play, tmp_path):
    own_preset(tmp_path, "")
    play("mine", "50", cards="T 9 6 8")
    own_preset(tmp_path, "", extends="doudizhu")
    assert "You lose 50." in play("mine", "s")


@pytest.mark.parametrize(("answer", "left"), [("y", 20), ("n", 0)])
def test_game_over_offers_a_fresh_start(play, tmp_path, answer, left):
    own_preset(tmp_path, "[stakes]\nbankroll = 20")
    said = play("mine", "20", "s", answer, cards="T 9 6 8")
    assert "from 10 to 20?" in said and "Game over" in said
    assert f"You leave with {left} chips." in said


def test_a_match_for_points_ends_with_its_score(play, tmp_path):
    own_preset(tmp_path, "[shoe]\ndecks = 6", extends="match")
    said = play("mine", "", "s", "", "s", "quit", cards="T 9 T 8  T T 9 9")
    assert "The score is you 1, dealer 0." in said and "You win, 2 to 1.\n" in said
    assert "You win, 1 to 0.\n" in play("mine", "", "s", cards="T 9 T 8")


@pytest.mark.parametrize(("coach", "times"), [("off", 0), ("on-request", 1), ("always", 3)])
def test_the_coach_follows_its_setting(play, coach, times):
    said = play("vegas-strip", "", "c", cards="6 6 5 T", aids__coach=coach)
    assert said.count("The best move is Double.") == times


def test_a_saved_preset_applies_from_the_next_round_and_a_broken_one_never(play, tmp_path):
    def saving(text, answer):
        return lambda said: own_preset(tmp_path, text) or answer

    own_preset(tmp_path, "")
    answers = "", saving("[stakes]\nmin = 50", "s"), saving("[stakes]\nmin = []", ""), "s"
    said = play("mine", *answers, cards="T 9 6 8")
    assert said.index("You lose 10.") < said.index(Words()("table.rules_changed"))
    assert said.count("The old rules stay in force.") == 1 and "Your stake is 50." in said


def test_the_landlord_can_type_cards_as_they_are_told(play):
    cards = "3 4 5 6 7 8 9 T J Q K A 2 2 2 2 B " + "3 4 5 6 7 8 9 T J Q K A " * 2 + "3 4 5 6 7 8 9"
    cards += " T J Q K A R"
    plays = "3 4 5 6 7 8 9 10 jack queen king ace", "2222ka", "black joker, red joker"
    said = play("doudizhu", "3", "p", "55", "tracker", "look", plays[2], *plays[:2], cards=cards)
    assert "You are the landlord, for a bid of 3. The kitty was king, ace, red joker." in said
    assert "the leader may not pass" in said and "the hand lacks 5" in said
    assert "not seen: 3 (3 left), 4 (3 left)" in said and "Jack has 17 cards." in said
    assert "You play black joker, red joker: rocket." in said


def test_the_online_questions_take_words_and_a_bot_can_finish_the_game(play):
    def grab_if_asked(said):
        return "抢" if "Grab (y)" in said.splitlines()[-1] else "look"

    answers, cards = ("叫地主", grab_if_asked, "double", "n", "2222", "plays", "托管"), BOMB_GAME
    said = play("doudizhu-grab", *answers, cards=cards, bots__level="easy")
    assert "Call (y)" in said and "You: Double." in said and "You: Keep hidden." in said
    assert "You: 2, 2, 2, 2." in said
    assert re.search(r"Jack: \d+ x [24] for doubling = \d+\.", said)
    assert "Your score is" in said and "Not allowed" not in said


def test_cards_with_several_readings_are_not_played_until_one_is_chosen(play, monkeypatch):
    def decline(said):
        return "n" if "(y)" in said.splitlines()[-1] else "look"

    monkeypatch.setattr(Stacked, "choice", lambda self, ranks: "2")
    answers = ("y", *[decline] * 3, "2 10 j q k", "", "n", "y", "plays")
    said = play("doudizhu-wild", *answers, cards=BOMB_GAME, bots__level="easy")
    assert "The wild rank is 2." in said and "Wild: 2, and you hold 4." in said
    assert said.count("Play 10, jack, queen, king, wild as ace: straight of 5?") == 2
    assert re.findall("You play (.*)", said) == ["wild as 9, 10, jack, queen, king: straight of 5."]


@pytest.mark.parametrize("by_itself", [True, False])
def test_with_nothing_that_beats_the_play_no_answer_is_needed(play, by_itself):
    cards = "3 3 4 4 5 5 6 6 7 7 8 8 9 9 T T J " + "2 2 2 2 B R A A A A K K K K Q Q Q"
    said = play("doudizhu", "0", cards=cards, aids__auto_pass=by_itself, bots__level="easy")
    assert ("You cannot beat that, and pass." in said, "Enter to pass" in said) == (
        by_itself,
        not by_itself,
    )


def follow_the_hint(said):
    """Ask for a hint, then type it; and quit once a hand has been scored."""
    *_, last, prompt = said.splitlines()
    if "Your score" in said or "Press Enter to deal" in prompt:
        return "quit" if "Your score" in said else ""
    if last.startswith("Hint: "):
        return last.removeprefix("Hint: ")
    if "chance to win" in last:
        return said.rpartition(" hint\n")[2].partition(":")[0]
    return "hint"


def test_a_whole_hand_of_dou_dizhu_can_be_played_by_its_hints(play):
    said = play("doudizhu", *[follow_the_hint] * 100, bots__level="easy")
    stake, result, net = re.search(r"a stake of (\d+)\.\nYou (win|lose) (\d+)\.", said).groups()
    assert int(net) == int(stake) * (2 if "You are the landlord" in said else 1)
    assert f"Your score is {'-' * (result == 'lose')}{net}." in said
    assert "Not allowed" not in said and "not an answer" not in said


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("preset", ["vegas-strip", "five-card", "duel", "doudizhu"])
def test_random_answers_in_any_language_give_only_printable_lines(play, preset, language):
    typed = ["", "", "h", "s", "d", "p", "p", "r", "y", "n", "0", "3", "10", "kk", "look", "?"]
    answers = Random(preset).choices(typed, k=60)
    said = play(preset, *answers, language=language, bots__level="easy", aids__count=True)
    assert said.count("\n") > len(answers) and all(map(str.isprintable, said.splitlines()))
    assert said.isascii() or language != "en"


def test_piped_input_repeats_with_a_seed_and_never_loads_textual(tmp_path):
    def run(home):
        return subprocess.run(
            [*CARDHALL, "play", "--plain", "--seed", "7"],
            input=b"\xff\xfe\n10\nn\ns\n",
            capture_output=True,
            env=environment(tmp_path / home, LANG="C", TERM="dumb", PYTHONPROFILEIMPORTTIME="1"),
            check=True,
        )

    first, second = run("a"), run("b")
    assert first.stdout == second.stdout and b"You leave with" in first.stdout
    assert b"cardhall.plain" in first.stderr and b"textual" not in first.stderr


@pytest.mark.parametrize("key", [CTRL_C, "\x04"])
def test_ctrl_c_and_ctrl_d_leave_cleanly(tmp_path, key):
    with Terminal([*CARDHALL, "play", "--plain"], environment(tmp_path, TERM="dumb")) as terminal:
        terminal.wait_for("Your bet")
        terminal.send(key)
        assert terminal.wait_for_exit() == 0
        assert "Goodbye." in terminal.text and b"\x1b" not in terminal.raw


def test_the_chart_the_quiz_and_the_ramp_speak_too(play, monkeypatch):
    monkeypatch.setattr(tutor, "QUIZ_GAP", (1, 1))
    answers = ("25", "chart", "s", "many", "-1")
    said = play("vegas-strip", *answers, cards="T T T 9", aids__quiz=True, aids__judge_bets=True)
    assert "At a count of 0, the ramp bets 10." in said and "The chart's move is Stand." in said
    assert '"many" is not an answer' in said and "No: the running count is -3." in said


def test_a_shuffle_is_told_before_the_bet_and_the_bet_has_the_count(play):
    def answer(said):
        return (
            ""
            if said.endswith(("bets 10. ", "bets 5. "))
            else "n"
            if "Decline" in said[-50:]
            else "s"
        )

    lines = play("single-deck", *[answer] * 16, aids__count=True).splitlines()
    shuffles = [n for n, line in enumerate(lines) if "freshly shuffled" in line]
    assert lines[shuffles[1]].startswith("The cut card came out")
    for n in shuffles:
        assert re.match(r"The running count is 0, and the true count 0.0. You have", lines[n + 1])
    assert any(re.match(r"The running count is -?[1-9].* Your bet", line) for line in lines)


@pytest.mark.parametrize(
    ("typed", "ranks"),
    [
        ("890jq", "89TJQ"),
        ("8 9 10 j q", "89TJQ"),
        ("8-9-10-j-q", "89TJQ"),
        ("1010", "TT"),
        ("3-7", "34567"),
        ("333 rj", "333R"),
        ("3333 rj", "3333JR"),
        ("♠3 ♥3", "33"),
        ("对5", "55"),
        ("对10", "TT"),
        ("一对k", "KK"),
        ("三个8带对5", "55888"),
        ("炸弹2", "2222"),
        ("王炸", "BR"),
        ("小王", "B"),
        ("pair of kings", "KK"),
        ("888 with 5", "5888"),
        ("キング、キング", "KK"),
        ("对", None),
        ("1", None),
        ("quit", None),
        ("", None),
    ],
)
def test_a_play_is_read_as_players_say_it(typed, ranks):
    assert read_play(typed) == ranks


@pytest.mark.parametrize("word", ["过", "要不起", "不出", "パス", "PASS"])
def test_a_pass_is_understood_in_any_language(play, word):
    said = play("doudizhu", "", "叫3分", word, "对2", cards=BOMB_GAME)
    assert "the leader may not pass" in said and "You play 2, 2: pair." in said


def test_blackjack_takes_bets_and_moves_as_people_type_them(play):
    assert "You win 25." in play("vegas-strip", "２５.0", "停牌", cards="T 9 T 9")


@pytest.mark.parametrize(
    "typed",
    ["10 pairs 5, 25", "10 Perfect Pairs 5 and 25", "10 完美对子5、25", "10+pairs=5; 25 21+3 0"],
)
def test_spots_and_side_bets_are_typed_with_the_bet(play, typed):
    said = play("downtown", "10 pairs", typed, "s", "s", cards="8s Kh 9d 8c Qs Tc")
    assert '"10 pairs" is not an answer' in said
    assert "Spot 1: Perfect Pairs wins 60: Coloured pair." in said
    assert "Spot 2: Your hard 20 against the dealer's 9." in said
    assert "1,075 chips. Your bet, from 10 to 500? Enter alone bets 10 pairs 5, 25." in said


@pytest.mark.parametrize(
    ("table", "cards", "answers", "sentence"),
    [
        ("double-exposure", "9 T 8 6", [], "Your hard 17 against the dealer's hard 16."),
        ("free-bet", "5 6 6 T 2 6", ["free double"], "The dealer's 22 is a push."),
        ("spanish-21", "6s 9 7s K 8s", ["h"], "6-7-8 in spades (6 7 8, all spades) pays 3 to 1."),
        ("spanish-21", "5 9 6 K 3", ["d", "r"], "surrender and get 10 back?"),
        ("downtown", "9 T 8 6", ["help"], "Perfect Pairs: House edge 6.11%."),
    ],
)
def test_the_variants_are_told_in_words(play, table, cards, answers, sentence):
    assert sentence in play(table, "", *answers, cards=cards)


@pytest.mark.parametrize(
    ("typed", "purse", "wager"),
    [
        ("max", 1000, "500"),
        ("min", 1000, "10"),
        ("all", 237, "235"),
        ("all in", 1000, "500"),
        ("梭哈", 80, "80"),
        ("$25", 1000, "25"),
        ("bet 25 chips", 1000, "25"),
        ("$25 pairs $5, min", 1000, "25 pairs 5, 10"),
        ("max pairs max, max", 700, "500 pairs 100, 100"),
        ("maxi", 1000, ""),
        ("$", 1000, ""),
    ],
)
def test_a_bet_is_read_as_players_say_it(typed, purse, wager):
    limits = Limits(10, 500, 5, 1000, 3, {"pairs": SideLimit(name="Pairs", max=100)})
    assert spell_wager(read_wager(typed, limits, purse) or ()) == wager


def test_the_most_is_bet_on_a_word(play):
    assert "Your stake is 500." in play("vegas-strip", "MAX", cards="T 9 6 8")
