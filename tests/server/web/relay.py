"""A network between a browser and the server, which a test can cut."""

import select
import socket
import threading
from contextlib import suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Relay(ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, to_port):
        super().__init__(("127.0.0.1", 0), _Carry)
        self.port, self.to_port = self.server_address[1], to_port
        self.up = True
        self.sent = 0
        """Bytes from the server."""
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def __exit__(self, *error):
        self.up = False
        self.shutdown()
        self.server_close()


class _Carry(BaseRequestHandler):
    def handle(self):
        relay, near = self.server, self.request
        with suppress(OSError), socket.create_connection(("127.0.0.1", relay.to_port)) as far:
            for end in (near, far):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while relay.up:
                for ready in select.select([near, far], [], [], 0.05)[0]:
                    if not (data := ready.recv(65536)):
                        return
                    (far if ready is near else near).sendall(data)
                    relay.sent += len(data) * (ready is far)
