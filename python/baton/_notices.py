"""Passes on what the view has to say, through the logger "baton"."""

import logging
import os
import re
import warnings

from . import _view

# How the notices start that tell which way Baton took, and so need no attention.
CHOICES = ("using the ", "no Vulkan swapchain here", "an OpenGL window shows")

logger = logging.getLogger("baton")
_has_warned = False


def _has_gpu() -> bool:
    """Counts a GPU whose driver is too old to use, but not one that the user has hidden."""
    is_hidden = os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1")
    driver = r"%SystemRoot%\System32\nvcuda.dll" if os.name == "nt" else "/dev/nvidiactl"
    return os.path.exists(os.path.expandvars(driver)) and not is_hidden


def log() -> None:
    global _has_warned
    for line in _view.take_notices():
        line = line.removeprefix("baton: ").rstrip()
        is_clipping = line.endswith('range="auto"')
        is_quiet = is_clipping or line.startswith(CHOICES)
        logger.log(logging.INFO if is_quiet else logging.WARNING, "%s", line)
        if is_clipping:
            warnings.warn(line, RuntimeWarning, 1)
        slower = re.match("using the (copy|cpu) path .*not available", line)
        if slower and not _has_warned and (slower[1] == "copy" or _has_gpu()):
            _has_warned = True
            advice = "`python -m baton doctor` says more."
            warnings.warn(f"there is a GPU, but Baton is {line}. {advice}", RuntimeWarning, 1)
