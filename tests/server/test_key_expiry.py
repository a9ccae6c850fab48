"""A key's expiry-time takes effect with no change to its file."""

from datetime import UTC, datetime, timedelta

from cardhall.server import key_lines
from cardhall.server.keys import GuestList


def test_a_player_is_shown_out_when_their_key_expires(serve, tmp_path, monkeypatch):
    class Tomorrow(datetime):
        @classmethod
        def now(cls, zone):
            return datetime.now(zone) + timedelta(days=1)

    monkeypatch.setattr("cardhall.server.server.KEY_CHECK", 0.02)
    monkeypatch.setattr("cardhall.server.keys.CLOCK_CHECK", 0.02)
    (keys := tmp_path / "keys").touch()
    server = serve(guests=GuestList.in_file(keys))
    end, key = datetime.now(UTC) + timedelta(hours=1), server.key("ann").export_public_key()
    keys.write_text(f'expiry-time="{end:%Y%m%d%H%M}Z" {key.decode()}')
    with server.connect("ann") as ann:
        ann.wait_for("enter play")
        monkeypatch.setattr(key_lines, "datetime", Tomorrow)
        assert ann.wait_for_exit() == 1
        assert b"taken off this hall's list" in ann.raw
