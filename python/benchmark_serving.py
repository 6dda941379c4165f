"""Times a served window with a scripted tab on loopback. docs/performance.md has the figures.

It needs websocket-client and Pillow, and `baton` on the PATH. Given a link, it only watches.
"""

import io
import json
import random
import statistics
import struct
import subprocess
import sys
import threading
import time
from queue import SimpleQueue

import PIL.Image
import websocket

JPEG, KEY, F1 = 1, 0, 260
HELP_X, HELP_Y = 1880, 40  # F1 puts a dark panel here, over the sky.


class Tab:
    """A tab behind a simulated link of `bits` a second, with a round trip of `trip` seconds."""

    def __init__(self, url: str, bits: float = 1e15, trip: float = 0) -> None:
        self.socket = websocket.create_connection("ws" + url[4:], timeout=10)
        self.bits, self.trip, self.has_help = bits, trip, False
        self.arrived_at = 0.0  # When all of the last frame had arrived.
        self.inbox: SimpleQueue[tuple[float, bytes]] = SimpleQueue()
        self.outbox: SimpleQueue[tuple[float, str]] = SimpleQueue()
        for job in (self.carry_in, self.carry_out):
            threading.Thread(target=job, daemon=True).start()
        self.send("tab", 1920, 1080, 1)

    def carry_in(self) -> None:
        free_at = 0.0
        try:
            while message := self.socket.recv():
                free_at = max(free_at, time.monotonic()) + 8 * len(message) / self.bits
                if isinstance(message, bytes):
                    self.inbox.put((free_at + self.trip / 2, message))
        except (OSError, websocket.WebSocketException):
            return

    def carry_out(self) -> None:
        while True:
            due_at, text = self.outbox.get()
            time.sleep(max(due_at - time.monotonic(), 0))
            if self.socket.connected:
                self.socket.send(text)

    def send(self, *message: object) -> None:
        self.outbox.put((time.monotonic() + self.trip / 2, json.dumps(message)))

    def take_frame(self) -> tuple[int, int]:
        """Gives the frame's size. Decoding at an eighth of that keeps Python out of the timing."""
        while True:
            due_at, message = self.inbox.get(timeout=10)
            time.sleep(max(due_at - time.monotonic(), 0))
            kind, width, _, top, rows = struct.unpack_from("5I", message)
            if kind != JPEG:
                self.send("answer")
                continue
            image = PIL.Image.open(io.BytesIO(message[20:]))
            self.arrived_at = due_at
            size = int(image.width), int(image.height)
            image.draft("L", (max(size[0] // 8, 1), max(size[1] // 8, 1)))
            image.load()
            self.send("answer")
            if top <= HELP_Y < top + rows and width > HELP_X:
                x, y = HELP_X * image.width // width, (HELP_Y - top) * image.height // rows
                self.has_help = image.crop((x, y, x + 1, y + 1)).tobytes()[0] < 45
            return size


def time_demo(url: str, name: str, bits: float, trip: float) -> None:
    tab = Tab(url, bits, trip)
    for seconds in (1.5, 3):
        count, began_at = 0, time.monotonic()
        while time.monotonic() < began_at + seconds:
            size = tab.take_frame()
            count += 1
    rate = count / (time.monotonic() - began_at)

    waits, decoded = [], []
    for press in range(20):
        pause = random.uniform(0.02, 0.1)  # So that a press comes at any point between frames.
        pressed_at = time.monotonic() + pause
        threading.Timer(pause, tab.send, ("event", KEY, F1, True, False, 0, 0, 0, "f1")).start()
        while tab.take_frame() and tab.has_help == bool(press % 2):
            if time.monotonic() > pressed_at + 5:
                raise TimeoutError("the help was not seen to change")
        waits.append(1e3 * (tab.arrived_at - pressed_at))
        decoded.append(1e3 * (time.monotonic() - pressed_at))
    print(
        f"{name}: {rate:.1f} frames a second at {size}; from a key to its frame, a median of {statistics.median(waits):.0f} ms, and at most {max(waits):.0f}; decoded, a median of {statistics.median(decoded):.0f}"
    )
    tab.socket.shutdown()


if len(sys.argv) > 1:
    watcher = Tab(sys.argv[1])
    while watcher.take_frame():
        print(flush=True)

with subprocess.Popen(
    ["baton", "--serve", "0"], stderr=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True
) as demo:
    try:
        link = next(line for line in demo.stderr or [] if "token=" in line).split()[-1]
        time_demo(link, "loopback", 1e15, 0)
        time_demo(link, "10 Mbit/s and 50 ms", 10e6, 0.05)
    finally:
        demo.terminate()
