"""What the tests of the package share."""

import contextlib
import os
import struct
import subprocess
import sys
import tempfile
import textwrap
import time
import unittest
from pathlib import Path

import numpy as np

IS_ON_STAND_IN = "stand_in" in os.environ.get("VK_DRIVER_FILES", "")


def picture(height=5, width=7, channels=3):
    return np.random.default_rng(height * width).integers(
        0, 256, (height, width, channels), np.uint8
    )


def as_rgba(image):
    rgba = np.full((*image.shape[:2], 4), 255, np.uint8)
    rgba[..., : max(image.shape[2], 3)] = image
    return rgba


def run(text, **options):
    """In an interpreter of its own."""
    command = [sys.executable, "-c", "import baton, numpy as np\n" + textwrap.dedent(text)]
    return subprocess.run(
        command, capture_output=True, text=True, timeout=100, check=False, **options
    )


class Scripts(unittest.TestCase):
    def check(self, text, said, **options):
        done = run(text, **options)
        self.assertEqual((done.stdout.strip(), done.stderr, done.returncode), (said, "", 0))


def environment(**changes):
    """None takes a variable out."""
    return {name: value for name, value in {**os.environ, **changes}.items() if value is not None}


def xdotool(*words):
    return subprocess.check_output(["xdotool", *map(str, words)], text=True).strip()


def move_pointer(window_id, x, y, *then):
    """A click freezes the pointer until the window manager answers, and X reports all moves made
    meanwhile as being to the last place. So this first waits until the pointer can move."""
    xdotool("mousemove_relative", "--sync", 0, 1, "mousemove", "--window", window_id, x, y, *then)


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def screenshot(window_id):
    """A window's H x W x 3 bytes, as the X server has them, or None if it changed size meanwhile."""
    command = ["xwd", "-silent", "-nobdrs", "-id", window_id]
    dump = subprocess.run(command, capture_output=True, check=False).stdout
    if not dump:
        return None
    fields = struct.unpack(">20I", dump[:80])
    width, height = fields[4:6]
    start, strides = fields[0] + 12 * fields[19], (fields[12], fields[11] // 8, 1)
    return np.ndarray((height, width, 3), np.uint8, dump, start, strides)[..., ::-1]


def middle_of(window_id):
    """A window's width and height, and the colour in its middle."""
    pixels = screenshot(window_id)
    if pixels is None:
        return None
    height, width, _ = pixels.shape
    return width, height, tuple(pixels[height // 2, width // 2].tolist())


@contextlib.contextmanager
def weston():
    """A compositor inside the X display, and the variables that lead a window to it."""
    with tempfile.TemporaryDirectory() as folder:
        command = [
            "weston",
            "--backend=x11-backend.so",
            "--use-pixman",
            "--socket=own",
            "--no-config",
        ]
        glfw = Path(__file__).parents[2] / ".glfw-wayland"
        variables = {
            "XDG_RUNTIME_DIR": folder,
            "XDG_SESSION_TYPE": "wayland",
            "WAYLAND_DISPLAY": "own",
            "LD_LIBRARY_PATH": f"{glfw}:{os.environ.get('LD_LIBRARY_PATH', '')}",
        }
        with subprocess.Popen(
            command, env=environment(XDG_RUNTIME_DIR=folder), stderr=subprocess.DEVNULL
        ) as compositor:
            try:
                while not Path(folder, "own").exists():
                    assert compositor.poll() is None, "Weston did not start"
                    time.sleep(0.05)
                yield compositor, variables
            finally:
                compositor.terminate()


class Foreign:
    """An array that is known only through DLPack, as it was before versions."""

    def __init__(self, array):
        self.array = array

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()

    def __dlpack__(self, stream=None):
        return self.array.__dlpack__(stream=stream)
