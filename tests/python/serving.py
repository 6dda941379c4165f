"""What the tests of a served window share. They use only loopback."""

import contextlib
import io
import json
import os
import struct
import subprocess
from urllib.parse import urlsplit

import baton
import numpy as np
import PIL.Image
import websocket

PROBE, JPEG, PNG, DOWNLOAD = range(4)
KEY, BUTTON, WHEEL, POINTER = range(4)


def served(test, *arguments, **options):
    """A window whose link is not printed."""
    with open(os.devnull, "w") as nowhere:
        own = os.dup(2)
        os.dup2(nowhere.fileno(), 2)
        try:
            window = baton.Window(*arguments, serve=0, **options)
        finally:
            os.dup2(own, 2)
            os.close(own)
    test.addCleanup(window.close)
    return window


@contextlib.contextmanager
def program(*arguments, **options):
    """Gives the process and its link."""
    with subprocess.Popen(
        ["baton", *arguments],
        stderr=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        text=True,
        **options,
    ) as process:
        try:
            yield process, next(line for line in process.stderr if "token=" in line).split()[-1]
        finally:
            process.terminate()


def address_of(url):
    return urlsplit(url).hostname, urlsplit(url).port


class Tab:
    """Does what the page does."""

    def __init__(self, url, size=(320, 200), **options):
        self.socket = websocket.create_connection("ws" + url[4:], timeout=30, **options)
        self.state, self.picture, self.is_exact = None, None, np.zeros(1, bool)
        self.send("tab", *size, 1)

    def send(self, *message):
        self.socket.send(json.dumps(message))

    def press(self, which, name):
        self.send("event", KEY, which, True, False, 0, 0, 0, name)
        self.send("event", KEY, which, False, False, 0, 0, 0, "")

    def take(self, answers=True):
        """Gives the next piece's kind, its top row and its image."""
        while isinstance(message := self.socket.recv(), str):
            self.state = json.loads(message)
        kind, width, height, top, rows = struct.unpack("5I", message[:20])
        image = PIL.Image.open(io.BytesIO(message[20:])) if kind != PROBE else None
        if kind in (JPEG, PNG):
            if self.picture is None or self.picture.shape[:2] != (height, width):
                self.picture, self.is_exact = (
                    np.zeros((height, width, 3), np.uint8),
                    np.zeros(height, bool),
                )
            self.picture[top : top + rows] = image.convert("RGB").resize((width, rows))
            self.is_exact[top : top + rows] = kind == PNG
        if answers:
            self.send("answer")
        return kind, top, image

    def await_picture(self, expected):
        for _ in range(1000):
            if self.is_exact.all() and np.array_equal(self.picture, np.asarray(expected)[..., :3]):
                return
            self.take()
        raise AssertionError("the picture never came")
