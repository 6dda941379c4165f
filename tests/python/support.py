"""What the tests of the package share."""

import subprocess
import sys
import textwrap

import numpy as np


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


class Foreign:
    """An array that is known only through DLPack, as it was before versions."""

    def __init__(self, array):
        self.array = array

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()

    def __dlpack__(self, stream=None):
        return self.array.__dlpack__(stream=stream)
