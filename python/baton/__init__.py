"""A tensor on the screen, and a model on the frame, with no trip through the host.

import baton
baton.show(tensor)
"""

from . import _view
from ._frame import Frame, Image
from ._input import Camera, Event, Mouse
from ._shared import show
from ._window import Window

__all__ = ["Camera", "Event", "Frame", "Image", "Mouse", "Window", "show"]
__version__ = _view.VERSION
