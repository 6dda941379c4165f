"""A view's address, and when it is safe to free. No lock is held here during a call."""

import atexit
import os
import threading
import weakref
from collections.abc import Callable
from typing import TypeVar

from . import _notices, _view

Result = TypeVar("Result")


def after_fork(in_child: Callable[[], None]) -> None:
    if hasattr(os, "register_at_fork"):  # Windows has no fork.
        os.register_at_fork(after_in_child=in_child)


class Functions:
    """The functions of Window.render. One thread runs every view, and it waits while one runs."""

    def __init__(self) -> None:
        self.thread: int | None = None  # The thread of the function that is running.
        self.renders: list[None] = []  # One for each render that is under way.
        self.closes_due: list[Handle] = []  # Handles to close once the render has ended.

    def is_running_here(self) -> bool:
        return self.thread == threading.get_ident()

    def refuse_opening(self) -> None:
        if self.is_running_here():
            raise RuntimeError("a window cannot open within a function of render: open it first")


class Handle:
    """Once a handle is closed no call begins, and its view is freed when the last call has ended.

    Only appending to a list and popping from it order the threads. A garbage collection can close
    a handle at any point on any thread, where a lock might already be held.
    """

    def __init__(self, address: int) -> None:
        self.is_closed = False
        self._address = address
        self._calls: list[None] = []
        self._is_unfreed = [True]
        _handles.add(self)

    def call(self, function: Callable[..., Result], *arguments: object) -> Result | None:
        """Gives None once the handle is closed."""
        self._calls.append(None)
        try:
            return None if self.is_closed else function(self._address, *arguments)
        finally:
            self._calls.pop()
            _notices.log()
            if self.is_closed:
                self.close()

    def close(self) -> None:
        self.is_closed = True
        if self._calls or not self._is_unfreed:
            return
        if functions.thread is not None:  # Freeing would wait for the function.
            functions.closes_due.append(self)
            if functions.thread is not None:
                return
        try:
            self._is_unfreed.pop()
        except IndexError:  # Another thread has got here first.
            return
        try:
            _view.close(self._address)
        except RuntimeError as error:  # A lost capture must not keep a run from saving its model.
            _notices.logger.warning("%s", error)
        _notices.log()


def close_those_due() -> None:
    for _ in range(len(functions.closes_due)):
        try:
            handle = functions.closes_due.pop(0)
        except IndexError:  # Another thread has taken it.
            return
        handle.close()


@atexit.register
def _close_all() -> None:
    """A daemon thread's function may never return, and the views are then left to the system."""
    handles = list(_handles)
    for handle in handles:
        handle.is_closed = True
    if not functions.renders:
        for handle in handles:
            handle.close()


functions = Functions()
_handles: weakref.WeakSet[Handle] = weakref.WeakSet()
after_fork(lambda: Functions.__init__(functions))
