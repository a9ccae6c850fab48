"""What passes between the main process and a worker. `visit` numbers one visitor's screen."""

from msgspec import Struct
from msgspec.msgpack import Decoder, Encoder

from cardhall.core.language import Words


class Message(Struct, frozen=True, tag=True, array_like=True):
    visit: int


class Open(Message, frozen=True):
    welcome: bytes
    store: tuple[str, str]
    """The database's path and address."""
    home: str
    environ: dict[str, str]
    size: tuple[int, int]
    largest: tuple[int, int]
    plain: str | None
    """For plain mode, the preset that was asked for, which may be none: ""."""
    is_terminal: bool


class Keys(Message, frozen=True):
    data: bytes
    """Empty at the end of the input."""


class Resize(Message, frozen=True):
    size: tuple[int, int]


class Redraw(Message, frozen=True):
    """The terminal has missed frames."""


class Close(Message, frozen=True):
    pass


class HallMessage(Message, frozen=True):
    """To or from the screen's `HallClient`."""

    data: bytes


class Output(Message, frozen=True):
    text: str


class Closed(Message, frozen=True):
    words: Words
    """The visitor's, for whatever the door has yet to tell them."""
    farewell: str = ""
    error: str = ""


encode = Encoder().encode
TO_WORKER: Decoder[Message] = Decoder(Open | Keys | Resize | Redraw | Close | HallMessage)
FROM_WORKER: Decoder[Message] = Decoder(HallMessage | Output | Closed)
