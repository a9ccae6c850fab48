"""Whatever is asked, by anyone and in any order, the hall answers and its books balance.

For a longer run: `FUZZ_EXAMPLES=1500 pytest tests/hall/test_any_request.py`.
"""

import asyncio
import json
from contextlib import suppress
from random import Random

import msgspec
import pytest
from hypothesis import settings

from cardhall.core.errors import CardhallError
from cardhall.core.game import Spot
from cardhall.hall.hall import Sharing
from cardhall.protocol import commands as c
from cardhall.protocol import messages as to
from cardhall.protocol.options import TableOptions
from cardhall.protocol.wire import decode_asked, encode
from cardhall.settings.folders import Home
from tests.protocol.test_wire import COMMANDS, REQUESTS
from tests.support import audit, open_hall, places, preset
from tests.visiting import Visit

VALUES = [None, True, False, -1, 0, 1, 2, 7, 2**31, 2**70, 0.5, -1e300, "", "x" * 3000, [], {}]
VALUES += ["\x1b[2J", "../x", "doudizhu", "vegas-strip", "pass", "bid 3", "expert"]
TABLES = [preset(name).without_files() for name in ("downtown", "doudizhu-wild", "classic")]
ARRIVALS = [
    *(to.OpenTable(table, TableOptions(hands=hands)) for table in TABLES for hands in (0, 2)),
    *(to.Join(number) for number in (1, 1, 1, 2, 2, 3)),
]
PLAY = [
    *map(c.MakeMove, ["stand", "hit", "double", "decline", "pass", "bid 3"]),
    *(c.PlaceWager((Spot(10),)), c.PlaceWager(c.NoChips()), c.Autoplay(True), c.StartMatch()),
    c.Pause(False),
]


def any_request(rng, table):
    """Most keep a game going, so that the rest meet it in every state."""
    at_table = [to.AtTable(table, command) for command in rng.choice([COMMANDS, PLAY, PLAY])]
    request = rng.choice(rng.choice([REQUESTS, ARRIVALS, *[at_table] * 6]))
    document = json.loads(encode(to.Asked(1, request)))
    if rng.random() < 0.3:
        holder, key = rng.choice(places(document[1]))
        holder[key] = rng.choice(VALUES)
    with suppress(msgspec.ValidationError, CardhallError, KeyError):
        return decode_asked(json.dumps(document).encode()).request
    return request


@pytest.mark.parametrize("seed", range(settings().max_examples // 20))
async def test_any_requests(home, caplog, seed):
    rng, hall = Random(seed), open_hall(home, "", sharing=Sharing())
    visits = [
        Visit(hall, Home.at(home.config / name), identity=name, name=name, by_socket=True)
        for name in ("ann", "bo", "cy")
    ]
    tables = dict.fromkeys(visits, 1)
    for _ in range(500):
        visit = rng.choice(visits)
        request = any_request(rng, tables[visit])
        with suppress(CardhallError):
            async with asyncio.timeout(30):
                answer = await visit.hall.ask(request)
            if type(answer) is int and not isinstance(request, to.AddHand):
                tables[visit] = answer
        # Only a faulty front end counts past 64 bits. The store refuses that, and the log says so.
        faults = [r for r in caplog.records if r.exc_info and r.exc_info[0] is not OverflowError]
        assert not faults, request
    for visit in visits:
        visit.connection.close()
    await hall.close()
    assert audit(home.database) > 0
    for visit in visits:
        assert all(
            record.play().net[record.seat] == row.net for row, record in visit.archive.stream()
        )
    hall.database.close()
