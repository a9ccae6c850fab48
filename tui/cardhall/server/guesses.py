"""Limits on wrong codes and passwords. They lapse by themselves."""

import ipaddress
import time
from collections import deque

MOST_WRONG = 10
SECONDS = 60


class Guesses:
    """Counted for each address, and for each login name, whether or not anyone has it.

    A login's count does not apply at the address from which it was last used, so that a
    stranger's guesses cannot keep its player out.
    """

    def __init__(self) -> None:
        self._wrong: deque[tuple[float, object, str | None]] = deque()
        self._last_network: dict[str, object] = {}

    def allowed(self, address: str, login: str | None = None) -> bool:
        while self._wrong and self._wrong[0][0] <= time.monotonic() - SECONDS:
            self._wrong.popleft()
        network = network_of(address)
        if sum(where == network for _, where, _ in self._wrong) >= MOST_WRONG:
            return False
        if login is None or self._last_network.get(login) == network:
            return True
        return sum(whose == login for _, _, whose in self._wrong) < MOST_WRONG

    def count(self, address: str, login: str | None = None) -> None:
        """A password is counted before it is checked, so that guesses cannot be made together."""
        self._wrong.append((time.monotonic(), network_of(address), login))

    def was_right(self, address: str, login: str) -> None:
        """Takes back one count."""
        network = self._last_network[login] = network_of(address)
        if own := [guess for guess in self._wrong if guess[1:] == (network, login)]:
            self._wrong.remove(own[-1])


def network_of(address: str) -> object:
    """What counts as one address. An IPv6 subscriber has a whole /64."""
    if ":" not in address:
        return address
    full = ipaddress.IPv6Address(address)
    return str(full.ipv4_mapped) if full.ipv4_mapped else full.packed[:8]
