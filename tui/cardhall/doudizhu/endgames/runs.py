"""A quick proof that the landlord of three hands goes out before a peasant ever leads."""

from cardhall.doudizhu.endgames.hands import PASSED, Hands


class Runs:
    """Each play but the last cannot be beaten, or the landlord can top whatever beats it."""

    def __init__(self, landlord: Hands, *peasants: Hands) -> None:
        self._landlord, self._peasants = landlord, peasants
        self._bits = {play: 1 << n for n, play in enumerate(landlord.strengths)}
        self._powers: list[dict[int, tuple[int, int, int]]] = [{} for _ in peasants]
        self._known: dict[tuple[int, int, int, int], bool] = {}

    def landlord_runs_out(self, hand: int, first: int, second: int, to_beat: int) -> bool:
        a, b = self._power(0, first), self._power(1, second)
        return self._runs(hand, to_beat, a[0] | b[0], a[1] | b[1], min(a[2], b[2]) - 1)

    def _runs(self, hand: int, to_beat: int, beaten: int, matched: int, spare: int) -> bool:
        """`spare` is how many plays a peasant may make, and not go out."""
        key = hand, to_beat, matched << len(self._bits) | beaten, spare
        if (runs := self._known.get(key)) is not None:
            return runs
        moves, bits, runs = self._landlord.moves, self._bits, False
        for play, rest in moves(hand, to_beat):
            if not rest:
                runs = True
            elif not bits[play] & beaten:
                runs = self._runs(rest, PASSED, beaten, matched, spare)
            elif spare:
                for top, left in moves(rest, play):
                    if not bits[top] & matched and (
                        not left or self._runs(left, PASSED, beaten, matched, spare - 1)
                    ):
                        runs = True
                        break
            if runs:
                break
        self._known[key] = runs
        return runs

    def _power(self, peasant: int, hand: int) -> tuple[int, int, int]:
        """The landlord's plays that it beats, those that it beats or equals, and its turns."""
        if (power := self._powers[peasant].get(hand)) is None:
            own, bits = self._peasants[peasant], self._bits
            beaten = sum(bit for play, bit in bits.items() if own.moves(hand, play))
            equal = sum({bits.get(play, 0) for play, _ in own.moves(hand, PASSED)})
            power = self._powers[peasant][hand] = beaten, beaten | equal, own.turns(hand)
        return power
