"""A view's address, and when it is safe to use or free."""

import os
import threading

from . import _view


class Calls:
    """One thread runs every view, so a lock for each could deadlock a function that uses two."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.is_in_function = False  # Of Window.render, on the thread that has the lock.
        self.closes_due: list[Handle] = []  # Once its frame has ended.


class Handle:
    """Its address is 0 once it has been closed."""

    def __init__(self, address: int) -> None:
        self.address = address

    def close(self) -> None:
        with calls.lock:
            if calls.is_in_function:
                calls.closes_due.append(self)
            elif self.address:
                address, self.address = self.address, 0
                _view.close(address)


calls = Calls()
os.register_at_fork(after_in_child=lambda: Calls.__init__(calls))
