"""Serves the replay page to this computer alone, following a run as it is streamed."""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from mazebot_sim.errors import InputError
from mazebot_tools.replay.page import page_data, render_page
from mazebot_tools.replay.scene import Scene

HOST = "127.0.0.1"
WAITING = (
    '<!doctype html><meta charset="utf-8"><meta http-equiv="refresh" content="1">'
    "<title>mazebot</title><p>Waiting for the robot to start a run."
)
LAST_LOOK_S = 2.0


@contextmanager
def serving(latest: Callable[[], Scene | None]) -> Iterator[str]:
    """Yields the page's address. On the way out, an open page is given time to fetch the end."""
    watched, ended, told = threading.Event(), threading.Event(), threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            # Another site could point its own name at this computer, and read the page.
            if self.headers["Host"] not in (f"{HOST}:{port}", f"localhost:{port}"):
                return self.send_error(403)
            if self.path not in ("/", "/data"):
                return self.send_error(404)
            watched.set()
            is_last, scene = ended.is_set(), None
            with suppress(InputError):
                scene = latest()
            if self.path == "/":
                return self._send("text/html", render_page(scene, live=True) if scene else WAITING)
            data = {"run": scene and page_data(scene), "ended": is_last}
            self._send("application/json", json.dumps(data))
            if is_last:
                told.set()

        def _send(self, kind: str, text: str) -> None:
            with suppress(ConnectionError):  # the tab was closed
                self.send_response(200)
                self.send_header("Content-Type", f"{kind}; charset=utf-8")
                self.send_header("Cache-Control", "no-store")
                self.end_headers()
                self.wfile.write(text.encode("utf-8", "replace"))

        def log_message(self, format: str, *args: object) -> None:
            pass

    with ThreadingHTTPServer((HOST, 0), Handler) as server:
        port = server.server_port
        threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
        try:
            yield f"http://{HOST}:{port}/"
        finally:
            ended.set()
            if watched.is_set():
                told.wait(LAST_LOOK_S)
            server.shutdown()
