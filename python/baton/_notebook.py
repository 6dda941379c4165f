"""Keeps one output of a notebook's cell up to date with the window of baton.show."""

import contextlib
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

from ._handle import after_fork
from ._window import Window

SHORTEST_LONG_SIDE, LONGEST_SIDE = 512, 1600
LEAST_SECONDS_APART, MOST_BYTES_A_SECOND = 0.1, 700_000


_is_forked: list[None] = []
after_fork(lambda: _is_forked.append(None))


def running_kernel() -> Any:
    """IPython's shell, if it has a notebook for a front end. A forked child cannot reach one."""
    shell = getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()
    return shell if hasattr(shell, "kernel") and not _is_forked else None


class CountedClears:
    """Takes the place of the kernel's clear_output, since IPython has no event for that."""

    def __init__(self, clear: Callable[..., None]) -> None:
        self.clear, self.count = clear, 0

    def __call__(self, *arguments: object, **keywords: object) -> None:
        self.count += 1
        self.clear(*arguments, **keywords)


def _place_of_output(shell: Any) -> tuple[object, int]:
    """The result changes with each cell, each callback of a widget, and each clearing."""
    publisher = shell.display_pub
    if not isinstance(publisher.clear_output, CountedClears):
        publisher.clear_output = CountedClears(publisher.clear_output)
    return shell.parent_header.get("msg_id"), publisher.clear_output.count


def _fitted_png(window: Window) -> bytes:
    frame = window.read()
    height, width, _ = frame.shape or (1, 1, 4)
    longest = max(width, height)
    zoom = min(max(SHORTEST_LONG_SIDE // longest, 1), LONGEST_SIDE / longest)
    size = max(round(width * zoom), 1), max(round(height * zoom), 1)
    with Window(size, headless=True, path="cpu") as fitted:
        fitted.show(frame, "HWC")
    return fitted._last_png or b""


class LiveOutput:
    """An output that lasts from a cell's first image to its end. A thread sends the later images.

    An output that another of the user's threads began goes on after its cell has ended.
    """

    def __init__(self, shell: Any, window: Window) -> None:
        self._shell, self._window, self._place = shell, window, _place_of_output(shell)
        self._is_cells = threading.current_thread() is threading.main_thread()
        self._is_behind, self._has_ended = threading.Event(), threading.Event()
        display = sys.modules["IPython.display"].display
        self._output = display({"image/png": _fitted_png(window)}, raw=True, display_id=True)
        self._thread = threading.Thread(target=self._follow, name="baton.show", daemon=True)
        self._thread.start()
        if self._is_cells:
            shell.events.register("post_run_cell", self.end)

    def take_new_image(self) -> bool:
        """Gives False, and stops, if the image belongs in a new output."""
        if (
            threading.current_thread() is threading.main_thread()
            and _place_of_output(self._shell) != self._place
        ):
            self._stop()
            return False
        self._is_behind.set()
        return True

    def _update(self) -> int:
        """Gives how many bytes it sent."""
        with contextlib.suppress(RuntimeError, ValueError):  # The window has failed, or is closed.
            png = _fitted_png(self._window)
            self._output.update({"image/png": png}, raw=True)
            return len(png)
        return 0

    def _follow(self) -> None:
        pause = LEAST_SECONDS_APART
        while (
            not self._has_ended.wait(pause)
            and self._is_behind.wait()
            and not self._has_ended.is_set()
        ):
            self._is_behind.clear()
            began_at = time.monotonic()
            sending = self._update() / MOST_BYTES_A_SECOND
            pause = max(LEAST_SECONDS_APART, sending, 2 * (time.monotonic() - began_at))

    def _stop(self) -> None:
        self._window._live_output = None
        if self._is_cells:
            self._is_cells = False
            self._shell.events.unregister("post_run_cell", self.end)
        self._has_ended.set()
        self._is_behind.set()
        self._thread.join()

    def end(self, *_: object) -> None:
        self._stop()
        self._update()

    def withdraw(self) -> bytes:
        """For when the cell displays the window itself, which would otherwise be there twice."""
        self._stop()
        self._output.update({"text/plain": ""}, raw=True)
        return _fitted_png(self._window)
