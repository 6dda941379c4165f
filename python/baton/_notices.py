"""Passes on what the view has to say, through the logger "baton"."""

import logging
import os
import warnings

from . import _view

logger = logging.getLogger("baton")
_has_warned = False


def log(level: int = logging.WARNING) -> list[str]:
    lines = [line.removeprefix("baton: ").rstrip() for line in _view.take_notices()]
    for line in lines:
        logger.log(level, "%s", line)
    return lines


def _has_gpu() -> bool:
    """Even one whose driver is too old to use, but not one that the user has hidden."""
    is_hidden = os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1")
    return os.path.exists("/dev/nvidiactl") and not is_hidden


def warn_if_slow(path: str, notices: list[str]) -> None:
    """For a path that Baton chose, with the notices of that choice."""
    global _has_warned
    if not _has_warned and (path == "copy" or (path == "cpu" and _has_gpu())):
        _has_warned = True
        why = next((line for line in notices if line.startswith("using the")), path)
        warnings.warn(
            f"there is a GPU, but Baton is {why}. `python -m baton doctor` says more.",
            RuntimeWarning,
            stacklevel=3,
        )
