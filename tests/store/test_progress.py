"""What was missed comes back on later days."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from cardhall.protocol.progress import Mark, Progress
from cardhall.store.progress import drill_progress, due_today, marks, today
from cardhall.store.writes import keep_drill, keep_mark
from tests.support import open_hall
from tests.visiting import Visit


def test_a_miss_comes_back_at_growing_intervals_and_then_rests():
    progress, days = Progress().after(False, 100), []
    while (day := progress.due) is not None:
        assert progress.after(True, day - 1).due == day
        days.append(day)
        progress = progress.after(True, day)
    assert days == [101, 104, 111, 125, 155]
    assert progress.after(False, 200).after(True, 201).due == 204
    assert Progress().after(True, 100).due is None


def test_only_what_is_due_is_counted_and_a_worse_go_keeps_a_pass(home):
    archive = (session := Visit(open_hall(home), home)).archive
    for name, day in (
        ("hard 16 10", today() - 9),
        ("soft 18 9", today() - 1),
        ("pair 8 1", today()),
    ):
        keep_drill(
            session.live.database, archive.player, "european", name, Progress().after(False, day)
        )
    assert due_today(archive) == {"european": 2}
    for mark in (Mark(5, False), Mark(11, True), Mark(7, False)):
        keep_mark(session.live.database, archive.player, "european", "hard", mark)
    assert marks(archive, "european") == {"hard": Mark(11, True)}


def test_the_misses_of_release_0_1_are_due(home):
    home.database.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(Path(__file__).parents[1] / "data/release-0.1.0/folder/cardhall.db", home.database)
    with closing(sqlite3.connect(home.database)) as store:
        before = store.execute("SELECT situation, asked, missed, streak FROM drills").fetchall()
    archive = Visit(open_hall(home), home, {}).archive
    after = drill_progress(archive, "vegas-strip")
    assert sorted((name, *progress[:3]) for name, progress in after.items()) == sorted(before)
    assert due_today(archive) == {"vegas-strip": sum(missed > 0 for _, _, missed, _ in before)}
