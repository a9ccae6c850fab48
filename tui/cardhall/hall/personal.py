"""Requests about what is a person's own: their name, chips, presets, progress and devices."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase
from cardhall.hall.guest import Guest
from cardhall.hall.hall import Hall
from cardhall.protocol import messages as to
from cardhall.protocol.accounts import Devices, NewPassword
from cardhall.settings.folders import Home
from cardhall.settings.presets import Presets
from cardhall.store import imports, writes
from cardhall.store.names import claim_name, tidy

if TYPE_CHECKING:
    from cardhall.hall.devices import DeviceManager


class Personal:
    def __init__(self, hall: Hall, guest: Guest, home: Home | None) -> None:
        self.device_manager: DeviceManager | None = None
        """The door that they came through sets it."""
        self._hall, self._guest, self._home = hall, guest, home
        self._proposed: NewPassword | None = None

    @property
    def devices(self) -> Devices | None:
        manager = self.device_manager
        return Devices(manager.current, manager.server) if manager else None

    async def carry_out(self, request: to.Request[Any]) -> object:
        hall, person, manager = self._hall, self._guest.person, self.device_manager
        match request:
            case to.Rename(name) if hall.sharing and tidy(name):
                hall.show_name(person, await self._write(claim_name, name))
            case to.ResetBankroll(preset):
                await self._write(writes.reset_bankroll, hall.as_offered(preset))
                hall.chips_changed(person)
            case to.SaveEdge(rules, edge):
                await hall.database.run(partial(writes.keep_edge, hall.database, rules, edge))
            case to.SaveReviews(standard, reviews):
                await self._write(writes.keep_reviews, standard, reviews)
            case to.SaveNote(result, note, star):
                await self._write(writes.keep_note, result, note, star)
            case to.AddHand(record):
                return await self._write(imports.add_hand, record)
            case to.DeleteHands(results):
                await self._write(imports.delete_imported, results)
            case to.SaveDrill(key, situation, progress):
                await self._write(writes.keep_drill, key, situation, progress)
            case to.SaveMark(key, lesson, mark):
                await self._write(writes.keep_mark, key, lesson, mark)
            case to.RenamePreset(key, name) if self._home:
                return await self._change_preset(self._home, key, name)
            case to.DeletePreset(key) if self._home:
                await self._change_preset(self._home, key, None)
            case to.PresetSaved():
                hall.presets_changed(person)
            case to.AddDevice() if manager:
                return await manager.add()
            case to.RemoveDevice(device) if manager:
                await manager.remove(device)
            case to.ProposePassword() if manager:
                self._proposed = manager.propose_password()
                return self._proposed
            case to.UsePassword() if manager and self._proposed:
                await manager.change_password(self._proposed)
            case _:
                raise CardhallError(Phrase("hall.not_allowed"))
        return None

    async def _write(self, write: Callable[..., Any], *values: object) -> Any:
        database = self._hall.database
        return await database.run(partial(write, database, self._guest.person.id, *values))

    async def _change_preset(self, home: Home, key: str, name: str | None) -> str:
        """Rename it, or with no name delete it. Gives its key."""
        from cardhall.settings.renaming import plan_delete, plan_rename
        from cardhall.store.renaming import carry_out

        hall, guest = self._hall, self._guest
        presets = Presets(
            home.presets, paths=guest.owner, host=None if guest.owner else hall.host_files
        )
        plan = partial(plan_delete, presets, key)
        if name is not None:
            others = home.guests_presets() if guest.owner else ()
            plan = partial(plan_rename, presets, key, name, others)
        change = await hall.jobs.run(guest.person.id, plan)
        await self._write(partial(carry_out, host=guest.owner), change)
        hall.presets_changed(guest.person)
        return change.new or key
