"""One person's stay in the hall: their files, their settings and their language."""

from collections.abc import Mapping

from cardhall.errors import CardhallError, plain
from cardhall.hall.hall import Hall
from cardhall.hall.table import Table
from cardhall.history.archive import LOCAL_PLAYER, player_id
from cardhall.language import Words, is_utf8, language_of
from cardhall.settings.folders import Home
from cardhall.settings.keys import Value
from cardhall.settings.preferences import read_preferences, save_preferences
from cardhall.settings.presets import Preset, Presets


class Session:
    """`environ` describes the person's terminal; nothing here reads the process's own.

    `name` stands until the settings give one, and `overrides` are settings for this stay only.
    """

    def __init__(
        self,
        hall: Hall,
        home: Home,
        environ: Mapping[str, str],
        *,
        identity: str = LOCAL_PLAYER,
        name: str = "",
        overrides: Mapping[str, Value] | None = None,
    ) -> None:
        self.hall = hall
        self.home = home
        self.environ = environ
        self.served = identity != LOCAL_PLAYER
        """The person is a guest of `cardhall serve`, and has no business with this machine."""
        self.presets = Presets(home.presets, paths=not self.served)
        stored, self.settings_fault = read_preferences(home.settings)
        self.preferences = stored.changed(overrides) if overrides else stored
        self._identity = identity
        self._suggested_name = plain(name).strip()[:16]
        self.guest = hall.enter(identity, self._name, self.preferences.avatar)
        self.archive = hall.archive(self.guest)

    @property
    def remote(self) -> bool:
        """The person is somewhere else, so sound and files on this machine are not for them."""
        return self.served or "SSH_CONNECTION" in self.environ

    @property
    def unicode(self) -> bool:
        return is_utf8(self.environ)

    @property
    def words(self) -> Words:
        preferences = self.preferences
        if not self.unicode and preferences.display.ascii != "never":
            return Words(guest=self.served)
        first = (
            language_of(self.environ) if preferences.language == "auto" else preferences.language
        )
        second = preferences.second_language
        return Words(first, None if second == "none" else second, guest=self.served)

    def change(self, changes: Mapping[str, Value]) -> None:
        """Change settings now and in the file."""
        self.preferences = self.preferences.changed(changes)
        player = self.guest.player
        player.name, player.avatar = self._name, self.preferences.avatar
        if self.hall.sharing and "name" in changes:
            player_id(self.hall.database, self._identity, player.name)
        save_preferences(self.home.settings, changes)

    def sit(self, preset: Preset) -> Table:
        bots = self.preferences.bots
        return self.hall.sit_alone(self.guest, preset, bots=bots.seats, level=bots.level)

    def interrupted(self) -> Preset | None:
        """The preset of a hand that was left unfinished, even if its file has gone or is broken."""
        for key, rules in self.archive.unfinished().items():
            try:
                return self.presets.load(key)
            except CardhallError:
                return Preset(key, rules)
        return None

    def close(self, *, dropped: bool = False) -> None:
        self.hall.exit(self.guest, dropped=dropped)

    @property
    def _name(self) -> str:
        return self.preferences.name or self._suggested_name
