"""Listens for browsers, and decides who gets in."""

import asyncio
import hashlib
import logging
import re
import secrets
from collections import Counter
from collections.abc import Mapping
from functools import partial

import msgspec
from aiohttp import web
from msgspec import Struct

from cardhall.core.errors import CardhallError, quoted
from cardhall.core.language import LANGUAGES, Phrase, Words, language_of, messages
from cardhall.server.admission import Admission
from cardhall.server.context import ServerContext
from cardhall.server.export import Export
from cardhall.server.guesses import network_of
from cardhall.server.login_attempt import LoginAttempt
from cardhall.server.web.files import page_files
from cardhall.server.web.site import Caller, Site
from cardhall.server.web.visit import Opening, Short, WebVisit, say_goodbye
from cardhall.store.accounts import BROWSER_START, Accounts

log = logging.getLogger(__package__)

LONGEST_MESSAGE = 8 * 1024
# A browser opens about this many connections for one page.
SOCKETS_EACH = 6
REQUEST_SECONDS = 30
COOKIE_DAYS = 400
HEADERS = {
    # xterm.js writes style elements of its own.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; connect-src 'self';"
    " style-src 'self' 'unsafe-inline'; font-src 'self'; img-src 'self'; base-uri 'none';"
    " form-action 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Server": "Cardhall",
}


class Hello(Struct, frozen=True):
    code: Short = ""
    fresh: bool = False
    """Forget the player that this browser is, to join as another."""


class WebDoor:
    def __init__(self, context: ServerContext, public_url: str | None) -> None:
        self._context, self._site = context, Site(public_url, context.server.host)
        self._files = page_files()
        self._visits: dict[tuple[str, str], WebVisit] = {}
        """By device and page."""
        self._lasting: set[object] = set()
        """The transports that may outlast `REQUEST_SECONDS`."""
        self._cookie = (
            "cardhall-" + hashlib.sha256(context.server.fingerprint.encode()).hexdigest()[:8]
        )
        """Cookies do not go by port, and a machine may have several halls."""
        # aiohttp would log a malformed request as it came, with any code or token in it.
        silent = logging.Logger(__name__, logging.CRITICAL + 1)
        self._server = web.Server(self._handle, access_log=None, logger=silent)

    def protocol(self) -> asyncio.BaseProtocol:
        """For each new connection."""
        handler, loop = self._server(), asyncio.get_running_loop()
        loop.call_later(0, self._check_numbers, handler)
        loop.call_later(REQUEST_SECONDS, self._end_unless_lasting, handler)
        return handler

    async def close(self, notices: Mapping[object, Phrase]) -> None:
        visits = list(self._visits.values())
        for visit in visits:
            visit.disconnect(notices.get(visit, Phrase("ssh.closing")), again=True)
        await asyncio.gather(*(visit.task for visit in visits))
        await self._server.shutdown(0.1)

    def _check_numbers(self, handler: web.RequestHandler) -> None:
        """Those from this machine may be a proxy's, for many addresses."""
        limits, others = self._context.limits, self._server.connections
        counts = Counter(map(_network, others))
        own = _network(handler)
        crowded = own not in LOOPBACK and counts[own] > limits.per_address * SOCKETS_EACH
        if handler.transport and (crowded or len(others) > limits.connections + 256):
            handler.transport.abort()

    def _end_unless_lasting(self, handler: web.RequestHandler) -> None:
        if handler.transport in self._lasting:
            asyncio.get_running_loop().call_later(
                REQUEST_SECONDS, self._end_unless_lasting, handler
            )
        elif handler.transport:
            handler.transport.abort()

    async def _handle(self, request: web.BaseRequest) -> web.StreamResponse:
        words = Words(_language(request), guest=True)
        try:
            response = await self._route(request, words)
        except CardhallError as error:
            log.info("%s was refused: %s", request.remote, error)
            response = web.Response(status=403, text=error.say(words))
        except (msgspec.DecodeError, UnicodeError):
            response = web.Response(status=400)
        except (ConnectionError, web.HTTPException):
            raise
        except Exception:
            log.exception("%s failed", request.remote)
            response = web.Response(status=500)
        if not response.prepared:
            response.headers.update(HEADERS)
            response.headers.setdefault("Cache-Control", "no-store")
        return response

    async def _route(self, request: web.BaseRequest, words: Words) -> web.StreamResponse:
        """A proxy may or may not take the public path off."""
        site, prefix = self._site, self._site.public.path if self._site.public else "/"
        name = request.path.removeprefix(prefix).removeprefix("/")
        if (request.method, name) == ("POST", "hello"):
            return await self._hello(request, site.caller_from_our_page(request), words)
        if (request.method, name) == ("GET", "socket"):
            return await self._socket(request, site.caller_from_our_page(request))
        caller = site.caller(request)
        if (request.method, name) == ("GET", "export"):
            return await self._export(request, caller)
        if request.method in ("GET", "HEAD") and name in self._files:
            return self._files[name].response(request)
        if f"{request.path}/" == prefix:
            return web.Response(status=308, headers={"Location": prefix})
        return web.Response(status=404)

    def _device(self, request: web.BaseRequest) -> str | None:
        """A browser is known by the hash of its token, as an SSH key is by its fingerprint."""
        token = request.cookies.get(self._cookie, "")
        known_form = re.fullmatch(r"[\w-]{43}", token, re.ASCII)
        return BROWSER_START + hashlib.sha256(token.encode()).hexdigest() if known_form else None

    async def _hello(self, request: web.BaseRequest, caller: Caller, words: Words) -> web.Response:
        """Nothing is spent. The browser gets its token now, so no code is spent without one."""
        hello = msgspec.json.decode(await request.content.read(LONGEST_MESSAGE), type=Hello)
        attempt, device = LoginAttempt(self._context, caller.address), self._device(request)
        player, removed = Accounts(self._context.hall.database).with_key(device or "")
        known = player if not (removed or hello.fresh) else None
        invitation = attempt.invitation(hello.code) if hello.code else None
        if invitation and invitation.language:
            words = Words(invitation.language, guest=True)
        problem = None
        if not (known or invitation):
            problem = attempt.browser_advice(hello.code, removed=removed)
        keys = (key for key in messages("en", "web") if key.startswith("page."))
        response = web.json_response(
            {
                "language": words.language,
                "words": {key.removeprefix("page."): words(f"web.{key}") for key in keys},
                "player": known and words("web.continue", name=known.name),
                "invited": invitation
                and words(
                    "web.invited" if invitation.name else "web.invited_friend", name=invitation.name
                ),
                "open": self._context.guest_list.is_open,
                "problem": problem and words(problem),
            }
        )
        keep = device and not (removed or hello.fresh)
        response.set_cookie(
            self._cookie,
            request.cookies[self._cookie] if keep else secrets.token_urlsafe(32),
            max_age=COOKIE_DAYS * 86400,
            path=caller.page.path,
            secure=caller.page.scheme == "https",
            httponly=True,
            samesite="Strict",
        )
        return response

    async def _socket(self, request: web.BaseRequest, caller: Caller) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(
            heartbeat=2 * self._context.limits.keepalive,
            autoping=False,
            compress=False,
            max_msg_size=LONGEST_MESSAGE,
        )
        await socket.prepare(request)
        first = await socket.receive()
        try:
            opening = msgspec.json.decode(
                first.data if isinstance(first.data, str) else "", type=Opening
            )
            if opening.language not in LANGUAGES:
                raise msgspec.ValidationError
        except msgspec.DecodeError:
            await say_goodbye(socket, Words()("web.bad_message"))
            return socket
        try:
            visit = await self._visit_for(request, caller, opening)
        except CardhallError as error:
            log.info("%s was refused: %s", caller.address, error)
            await say_goodbye(socket, error.say(Words(opening.language, guest=True)))
            return socket
        self._lasting.add(transport := request.transport)
        carrying = asyncio.create_task(visit.carry(socket, opening.size))
        try:
            # A client that has stopped reading never takes the goodbye.
            await asyncio.wait([carrying, visit.task], return_when=asyncio.FIRST_COMPLETED)
            if visit.has_ended:
                await asyncio.shield(visit.task)
        finally:
            carrying.cancel()
            self._lasting.discard(transport)
            if transport and transport.get_write_buffer_size():
                transport.abort()
        return socket

    async def _visit_for(
        self, request: web.BaseRequest, caller: Caller, opening: Opening
    ) -> WebVisit:
        context, attempt = self._context, LoginAttempt(self._context, caller.address)
        if (device := self._device(request)) is None:
            raise CardhallError(Phrase("web.no_cookies"))
        key = device, opening.page
        if (visit := self._visits.get(key)) and not visit.has_ended:
            attempt.by_browser(device)
            visit.address = caller.address
            return visit
        if refusal := context.crowd.refusal(caller.address):
            raise CardhallError(refusal)
        context.crowd[place := object()] = caller.address
        try:
            who = await self._admit(attempt, device, opening)
        except BaseException:
            del context.crowd[place]
            raise
        log.info("%s logged in as %s with a browser", caller.address, quoted(who.name))
        visit = self._visits[key] = WebVisit(context, who, caller.address, opening)
        visit.task.add_done_callback(partial(self._forget, key, visit, place))
        return visit

    async def _admit(self, attempt: LoginAttempt, device: str, opening: Opening) -> Admission:
        if opening.code:
            return await attempt.by_browser_code(opening.code, device)
        if opening.login:
            return await attempt.by_browser_password(opening.login, opening.password, device)
        return attempt.by_browser(device)

    def _forget(self, key: tuple[str, str], visit: WebVisit, place: object, _: object) -> None:
        del self._context.crowd[place]
        if self._visits.get(key) is visit:
            del self._visits[key]

    async def _export(self, request: web.BaseRequest, caller: Caller) -> web.StreamResponse:
        """Only for a browser that is in the hall, and one at a time, so the limits cover it."""
        context, device = self._context, self._device(request)
        here = [
            one for (own, _), one in self._visits.items() if own == device and not one.has_ended
        ]
        export = Export.parse(f"export {request.query.get('options', '')}")
        if not (here and here[0].play and export) or device in self._lasting:
            raise CardhallError(Phrase("hall.not_allowed"))
        name = f"cardhall-{export.id or 'hands'}.{export.form}"
        download = {
            "Content-Disposition": f'attachment; filename="{name}"',
            "Cache-Control": "no-store",
        }
        response = web.StreamResponse(headers=HEADERS | download)
        await response.prepare(request)
        self._lasting |= (held := {device, request.transport})
        try:
            async for text in export.batches(context, here[0].play.person.id, here[0].play.home):
                async with asyncio.timeout(REQUEST_SECONDS):
                    await response.write(text.encode())
        except (CardhallError, TimeoutError):
            # Without its last chunk, the browser knows that the file is not whole.
            if request.transport:
                request.transport.abort()
        finally:
            self._lasting -= held
        return response


LOOPBACK = {network_of("127.0.0.1"), network_of("::1")}


def _network(handler: web.RequestHandler) -> object:
    peer = handler.transport.get_extra_info("peername") if handler.transport else None
    return peer and network_of(peer[0])


def _language(request: web.BaseRequest) -> str:
    wishes = re.findall(r"(?:^|,)\s*([a-zA-Z]+)", request.headers.get("Accept-Language", "")[:200])
    return language_of({"LANG": "en", "LANGUAGE": ":".join(wishes)})
