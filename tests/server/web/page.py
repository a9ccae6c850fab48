"""What the web door's page does, without a browser."""

import asyncio
import json
from contextlib import suppress

import aiohttp
import pyte
from yarl import URL


class Page:
    """One browser: its cookie lasts from one `open` to the next."""

    def __init__(self, url, size=(80, 24), **headers):
        self.url, self.size = URL(url), size
        headers = {"Origin": str(self.url.origin())} | {
            k.replace("_", "-"): v for k, v in headers.items()
        }
        self.http = aiohttp.ClientSession(
            headers=headers, cookie_jar=aiohttp.CookieJar(unsafe=True)
        )
        self.said = None
        """The server's last words."""

    async def __aenter__(self):
        return self

    async def __aexit__(self, *error):
        await self.http.close()

    @property
    def token(self):
        return next(iter(self.http.cookie_jar)).value

    @property
    def text(self):
        return "\n".join(
            "".join(line[x].data for x in range(self.size[0]))
            for line in map(self.screen.buffer.__getitem__, range(self.size[1]))
        )

    async def hello(self, code=""):
        async with self.http.post(
            self.url / "hello", json={"code": code}, raise_for_status=True
        ) as answer:
            return await answer.json()

    async def open(self, page="one", **proof):
        self.screen, self.said = pyte.Screen(*self.size), None
        self._stream = pyte.ByteStream(self.screen)
        self.socket = await self.http.ws_connect(self.url / "socket")
        await self.socket.send_json({"page": page, "size": self.size, **proof})
        return self

    async def join(self, code=""):
        await self.hello(code)
        return await self.open(code=code)

    async def see(self, text):
        with suppress(TimeoutError):
            async with asyncio.timeout(20):
                while text not in self.text and await self._take():
                    pass
        assert text in self.text, f"{self.said}\n{self.text}"

    async def press(self, *steps):
        """Keys, and the text that they should bring up, in turn."""
        for keys, text in zip(steps[::2], steps[1::2], strict=True):
            await self.socket.send_bytes(keys.encode())
            await self.see(text)

    async def goodbye(self):
        async with asyncio.timeout(20):
            while await self._take():
                pass
        return self.said

    async def _take(self):
        message = await self.socket.receive()
        if message.type is aiohttp.WSMsgType.BINARY:
            self._stream.feed(message.data)
        elif message.type is aiohttp.WSMsgType.TEXT:
            self.said = json.loads(message.data)["said"]
        return not self.socket.closed
