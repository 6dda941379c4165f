"""A tensor on the screen, and a model on the frame, with no trip through the host.

import baton
baton.show(tensor)
"""

import sys
import time
import warnings
from typing import Any

from . import _arrays
from ._frame import Frame, Image
from ._window import Camera, Mouse, Window

__all__ = ["Camera", "Frame", "Image", "Mouse", "Window", "show"]

_SHORTEST_LONG_SIDE = 512
_shared: Window | None = None
_shown_at = 0.0


def _open_for(height: int, width: int) -> Window:
    zoom = max(_SHORTEST_LONG_SIDE // max(width, height, 1), 1)
    try:
        return Window((width * zoom, height * zoom), title="Baton")
    except RuntimeError as error:
        if "no display" not in str(error):
            raise
    if "IPython" not in sys.modules:
        warnings.warn("there is no display, so the frames can only be read or saved", stacklevel=3)
    return Window(headless=True)


def show(array: Any, layout: str | None = None, linear: bool = False) -> Window:
    """Does Window.show on one shared window, and returns that. With no display, it is headless.

    Once closed, the window stays closed, unless you call again from a prompt.
    """
    global _shared, _shown_at
    is_typed = hasattr(sys, "ps1") and time.monotonic() > _shown_at + 1
    if _shared is None or (is_typed and not _shared.is_open):
        _shared = _open_for(*_arrays.as_image(array, layout).shape[:2])
    _shared.show(array, layout, linear)
    _shown_at = time.monotonic()
    return _shared
