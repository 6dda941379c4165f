"""The one window of baton.show."""

import math
import os
import sys
import threading
import warnings
import weakref
from collections.abc import Mapping
from types import CodeType, FrameType
from typing import Any

from . import _images, _notebook
from ._eager import eager
from ._handle import after_fork, functions
from ._window import Window

SHORTEST_LONG_SIDE, LONGEST_SIDE = 512, 16000


class Shared:
    def __init__(self) -> None:
        self.window: Window | None = None
        self.opening = threading.Lock()
        self.commands: weakref.WeakValueDictionary[int, CodeType] = weakref.WeakValueDictionary()


def _is_new_command() -> bool:
    """Whether this is the first call from a line at a prompt, or from a statement of a cell.

    Python, pdb and IPython compile each of those as a module of its own. A script is one module.
    """
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    if not frame or id(frame.f_code) in shared.commands:
        return False
    shared.commands[id(frame.f_code)] = frame.f_code
    return True


def _open_for(width: int, height: int) -> Window:
    longest = max(width, height, 1)
    zoom = min(max(SHORTEST_LONG_SIDE // longest, 1), LONGEST_SIDE / longest)
    size = math.ceil(width * zoom), math.ceil(height * zoom)
    try:  # A browser's tab has a size of its own.
        return Window(None if os.environ.get("BATON_SERVE") else size, title="Baton")
    except RuntimeError as error:
        if "only a headless view can open" not in str(error):
            raise
        reason = str(error).partition(": ")[2]
    if "IPython" not in sys.modules:
        reason = "there is no display" if "no display" in reason else reason
        warnings.warn(
            f"{reason}, so the frames can only be read or saved. To watch them in a browser, set BATON_SERVE to a port, or use Window(serve=PORT).",
            stacklevel=4,
        )
    return Window(headless=True)


@eager
def show(
    array: Any,
    layout: str | None = None,
    linear: bool = False,
    *,
    range: _images.Range | Mapping[Any, _images.Range] = None,
    colormap: str | Mapping[Any, str] | None = None,
) -> Window:
    """Does Window.show on one shared window, and returns that. With no display, it is headless,
    and in a notebook, keeps one output of the cell up to date. BATON_SERVE puts it in a browser.

    Once closed, a window stays closed, unless you call again from a prompt or another cell.
    """
    window = shared.window
    is_typed = _is_new_command()
    if (
        window is None
        or (is_typed and not window.is_open)
        or (window._is_headless and window._handle.is_closed)
    ):
        functions.refuse_opening()  # Before the lock, whose holder may be waiting for the function.
        with shared.opening:
            if shared.window is None or shared.window is window:
                shared.window = _open_for(*_images.rough_size(_images.as_pictures(array, layout)))
            window = shared.window
    window.show(array, layout, linear, range=range, colormap=colormap)
    if window._is_headless and window.is_open and (shell := _notebook.running_kernel()):
        output = window._live_output
        if not functions.is_running_here() and not (output and output.take_new_image()):
            with shared.opening:
                window._live_output = window._live_output or _notebook.LiveOutput(shell, window)
    return window


shared = Shared()
after_fork(lambda: setattr(shared, "opening", threading.Lock()))
