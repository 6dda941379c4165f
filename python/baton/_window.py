"""The window."""

import contextlib
import numbers
import os
import sys
import tempfile
import threading
import time
import weakref
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar, overload

from . import _arrays, _images, _notices, _shapes, _view
from ._eager import eager
from ._frame import IMAGES, Frame
from ._handle import Handle, close_those_due, functions
from ._images import Range
from ._input import EVENT_KINDS, KEY_NAMES, MODIFIERS, Camera, Event, Mouse

# As <baton/view.h> has them.
HEADLESS, HUD, NO_VSYNC, NO_SHORTCUTS = 1, 2, 4, 8
LINEAR, WAIT, ON_GPU = 1, 2, 4

FileName = str | os.PathLike[str]
State = TypeVar("State")


def _flags_for(*arrays: _arrays.Array | None) -> int:
    given = [array for array in arrays if array]
    is_unordered = any(array.stream is None for array in given)
    return WAIT * is_unordered | ON_GPU * any(array.is_on_gpu for array in given)


def _name_of_gpu(device: object) -> str | None:
    torch, cupy = sys.modules.get("torch"), sys.modules.get("cupy")
    if cupy and isinstance(device, cupy.cuda.Device):
        return f"cuda:{device.id}"
    if str(device) == "cuda" and torch and torch.cuda.is_initialized():
        return f"cuda:{torch.cuda.current_device()}"
    return None if device is None else str(device)


class Window:
    """A window that shows arrays, points and meshes, or a scene through a function of yours.

    It keeps answering while Python is busy, and any thread may use it. Once it is closed, by you, by
    the user or by the end of its display, the calls that draw do nothing.

    Args:
        size: Its width and height. The default is 1280 x 720, though a headless window takes the
            size of each image that it shows.
        headless: Open no window. `read`, `save` and notebooks still get the frames.
        serve: A port, or "HOST:PORT": a browser is the window, or watches a headless one. 0 is any
            free port. The link is printed, and is in `url`. The default is BATON_SERVE, unless the
            window is headless.
        path: "vulkan", "gl", "copy" or "cpu". The default is the first of vulkan, copy and cpu
            that works. Images with no window need no graphics, and so take copy or cpu.
        device: A GPU, as "cuda:1" or a framework's device, or by Vulkan's index or its UUID, as
            `python -m baton doctor` lists them. "cpu" is the cpu path. The default is that of the
            first array on a GPU, or else the current one.
        fps: The most frames a second. The default is a window's screen's.
        hud: Start with the timings in sight. H shows and hides them.
        shortcuts: With False, every key but Esc is yours alone.
        drag: What a drag and the wheel move: "image", "camera" or "none". By default they move
            both, until you use `camera`, which leaves them only that.
        up: The world's axis that is up, such as "z" or "-y".
        fov: The camera's field of view, in degrees from top to bottom.
        timings: A .csv file for each frame's times.
        trace: A .json file for Perfetto.
    """

    __slots__ = (
        "__weakref__",
        "_control_states",
        "_drag",
        "_handle",
        "_is_headless",
        "_is_on_host",
        "_last_png",
        "_last_state",
        "_live_output",
        "_presses_dealt_with",
        "_presses_seen",
        "_reading",
        "_text",
        "_title",
        "_url",
    )

    def __init__(
        self,
        size: tuple[int, int] | None = None,
        *,
        title: str | None = None,
        headless: bool = False,
        serve: int | str | None = None,
        path: str | None = None,
        device: object = None,
        vsync: bool = True,
        fps: float | None = None,
        hud: bool = False,
        shortcuts: bool = True,
        drag: str | None = None,
        up: str = "y",
        fov: float = 38,
        timings: FileName | None = None,
        trace: FileName | None = None,
    ) -> None:
        flags = (
            HEADLESS * headless
            | HUD * hud
            | NO_VSYNC * (not vsync)
            | NO_SHORTCUTS * (not shortcuts)
        )
        gpu = _name_of_gpu(device)
        if gpu in ("cpu", "cpu:0"):
            gpu, path = None, path or "cpu"
        csv, json = (None if name is None else os.fsencode(name) for name in (timings, trace))
        width, height = (0, 0) if size is None else size
        if drag not in (None, "image", "camera", "none"):
            raise ValueError(f'drag is "image", "camera" or "none", not {drag!r}')
        port = None if serve is None or serve is False else str(0 if serve is True else serve)
        functions.refuse_opening()
        try:
            address = _view.open(
                (width, height), flags, title, path, gpu, csv, json, fps or 0, port, up, fov
            )
            self._handle = Handle(address)
            weakref.finalize(self, self._handle.close).atexit = False
        finally:
            _notices.log()
        self._is_headless, self._url = headless, _view.url(address)
        self._reading = threading.RLock()  # The view has one buffer for what is read.
        self._last_png: bytes | None = None
        self._live_output: Any = None  # In a notebook, while a cell is showing images.
        self._last_state = _view.get_state(address)
        self._is_on_host = self._last_state["path"] == "cpu"  # Where functions get their frames.
        self._presses_seen = self._presses_dealt_with = self._last_state["key_presses"]
        self._text, self._title, self._drag = "", title or "", drag
        self._control_states: dict[str, Any] = {}  # For after the window has closed.
        if drag:
            self._handle.call(_view.set_drag, drag)

    def __enter__(self) -> "Window":  # noqa: PYI034 - Self needs Python 3.11.
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @eager
    def close(self) -> None:
        """Closes it. During another thread's call, or a function of `render`, that follows it."""
        if self._is_headless and "IPython" in sys.modules and functions.thread is None:
            if self._live_output:
                self._live_output.end()
            with contextlib.suppress(RuntimeError, ValueError):
                self._last_png = self._repr_png_()
        self._last_state = self._state()
        self._handle.close()

    def wait(self) -> None:
        """Returns once the user has closed the window, or at once if it is headless.

        Closing a tab does not close a window that is served: Ctrl-C ends the wait.
        """
        while self.is_open and not self._is_headless:
            time.sleep(0.02)

    def _draw(self, call: Callable[..., None], *arguments: object) -> None:
        self._presses_dealt_with = self._presses_seen
        self._handle.call(call, *arguments)

    @eager
    def show(
        self,
        array: Any,
        layout: str | None = None,
        linear: bool = False,
        *,
        range: Range | Mapping[Any, Range] = None,
        colormap: str | Mapping[Any, str] | None = None,
    ) -> None:
        """Shows images, fitted to the window. It waits for neither the GPU nor the display.

        You may overwrite or free the arrays at once. If images come faster than frames, the newest is
        shown. NaN and infinity are magenta.

        Args:
            array: H x W, H x W x C or C x H x W, with 1, 3 or 4 channels. A batch or a list of them
                makes a grid, and so does a dict, whose keys are captions.
            layout: "HWC" or "CHW", for a shape that could be either, or "NHW" for a batch of greys.
            linear: It is linear light, for the effects to expose and tone-map.
            range: (low, high), or "auto" for each image's own extremes. The default is 0 to 1 for
                floats, and the type's own for uint8 and uint16. Other integers are "auto" in one
                channel, and 0 to 255 in colour. With a dict, it may be a dict by caption.
            colormap: For one channel: "gray", "viridis", "turbo", "coolwarm", which "auto" centres
                on 0, or "labels", a colour for each integer. It may be a dict too.
        """
        pictures = _images.as_pictures(array, layout, range, colormap)
        flags = LINEAR * bool(linear) | WAIT * any(each.array.stream is None for each in pictures)
        self._draw(_view.show, tuple(each.for_view() for each in pictures), flags)

    @eager
    def render(
        self, function: Callable[[Frame], object] | None = None, inputs: Iterable[str] = ()
    ) -> None:
        """Makes a frame of the scene, through `function` and then the effects.

        Args:
            function: Changes `frame.color` in place. What it queues in PyTorch or CuPy needs no
                stream code. If it raises, the frame still ends, and the exception comes out here.
            inputs: Any of "depth", "normal" and "motion", for the frame to have too.
        """
        names = {"color", *([inputs] if isinstance(inputs, str) else inputs)}
        if not names <= IMAGES.keys():
            raise ValueError(f"inputs are depth, normal and motion, not {names - IMAGES.keys()}")

        frames: list[Frame] = []  # Keeps the frame's streams, which the view uses after `call`.

        def call(*description: Any) -> None:
            functions.thread = threading.get_ident()  # First: any allocation may collect a window.
            try:
                frames.append(Frame(*description))
                with frames[0]._streams:
                    if function:
                        function(frames[0])
            finally:
                functions.thread = None

        self._await_turn()
        images = sum(1 << bit for bit, name in enumerate(IMAGES) if name in names)
        functions.renders.append(None)
        try:
            self._draw(_view.render, None if function is None else call, images, self._is_on_host)
        finally:
            functions.renders.pop()
            close_those_due()

    def _await_turn(self) -> None:
        """The view would wait for the turn too, but Ctrl-C cannot interrupt the view's wait."""
        if seconds := self._handle.call(_view.seconds_to_turn):
            time.sleep(seconds)

    @eager
    def pace(self) -> None:
        """Waits until the screen is ready for another frame, in a loop of `show`, `points` or `mesh`."""
        self._await_turn()
        self._handle.call(_view.pace)

    @eager
    def _geometry(
        self,
        arrays: tuple[Any, Any, Any],
        role: str,
        size: float,
        name: str,
        scale: _images.Scale | None,
    ) -> None:
        shape = _shapes.as_shape(*arrays, role)
        parts = shape.positions, shape.colors, shape.indices
        described = (part and part.for_view() for part in parts)
        self._draw(
            _view.geometry,
            *described,
            role == "edges",
            size,
            scale,
            name,
            shape.stream,
            _flags_for(*parts),
        )

    def points(
        self,
        positions: Any,
        colors: Any = None,
        size: float = 2,
        *,
        name: str = "",
        range: Range = None,
        colormap: str | None = None,
    ) -> None:
        """Puts these points in the scene, and shows it as `show` would. The camera frames its bulk.

        Args:
            positions: N x 2, 3 or 4 numbers, or H x W x 3. A point that is not finite is left out.
            colors: One for each, as an image's are, or one for all. They may be on the host.
            size: In pixels, from 1 to 64.
            name: They replace the shape of that name.
            range, colormap: For the colours, as `show` has them.
        """
        self._geometry(
            (positions, colors, None), "faces", size, name, _images.as_scale(range, colormap)
        )

    def mesh(
        self,
        vertices: Any,
        faces: Any,
        colors: Any = None,
        *,
        name: str = "",
        range: Range = None,
        colormap: str | None = None,
    ) -> None:
        """As `points`, for triangles. They are lit from both sides, and need no normals.

        Args:
            faces: M x 3 indices, or a flat array of them. A face with one out of range is left out.
            colors: One for each vertex, or one for all.
        """
        if faces is None:
            raise TypeError("faces must be an array, not None")
        self._geometry(
            (vertices, colors, faces), "faces", 0, name, _images.as_scale(range, colormap)
        )

    def lines(
        self,
        vertices: Any,
        edges: Any = None,
        colors: Any = None,
        name: str = "",
        *,
        width: float = 2,
        range: Range = None,
        colormap: str | None = None,
    ) -> None:
        """As `mesh`, for lines of `width` pixels. `edges` is M x 2; with none, they join the vertices in order."""
        self._geometry(
            (vertices, colors, edges), "edges", width, name, _images.as_scale(range, colormap)
        )

    @eager
    def remove(self, name: str = "") -> None:
        """Takes that shape out of the scene, if it is there."""
        self._draw(_view.remove, name)

    def set_effects(
        self, exposure: float | str = 0, bloom: float = 0, tonemap: str = "none"
    ) -> None:
        """Sets them all, for the scene, geometry and linear images. With no arguments there are none.

        Args:
            exposure: In stops, or "auto".
            bloom: From 0 to 1.
            tonemap: "neutral", "aces", "agx", "reinhard" or "none".
        """
        is_automatic = exposure == "auto"
        if isinstance(exposure, str) and not is_automatic:
            raise ValueError(f'exposure is a number of stops or "auto", not {exposure!r}')
        self._draw(_view.set_effects, is_automatic, 0 if is_automatic else exposure, bloom, tonemap)

    @eager
    def _read_with(self, call: Callable[..., Any], *arguments: object) -> Any:
        # Within a function the view refuses, and whoever has the lock is waiting for that function.
        with threading.RLock() if functions.is_running_here() else self._reading:
            result = self._handle.call(lambda view: [call(view, *arguments)])
        if result is None:
            raise ValueError("the window has been closed")
        return result[0]

    def read(self) -> memoryview:
        """Waits for the last frame, and gives its H x W x 4 bytes, for numpy.asarray.

        It has no HUD, text, control, caption, colour bar or zoom.
        """
        width, height, pixels = self._read_with(_view.read)
        return memoryview(pixels).cast("B", (height, width, 4))

    def save(self, name: FileName) -> None:
        """Writes that frame as a PNG."""
        self._read_with(_view.save, os.fsencode(name))

    def _repr_png_(self) -> bytes | None:
        if self._handle.is_closed:
            return self._last_png
        if self._live_output:
            return bytes(self._live_output.withdraw())
        with tempfile.TemporaryDirectory() as folder:
            self.save(Path(folder, "frame.png"))
            return Path(folder, "frame.png").read_bytes()

    @eager
    def _state(self) -> dict[str, Any]:
        return self._handle.call(_view.get_state) or self._last_state

    @property
    @eager
    def is_open(self) -> bool:
        """False once it has been closed, or has failed."""
        return bool(self._handle.call(_view.is_open))

    @property
    def url(self) -> str | None:
        """The link, if it is served. Anyone who has it and can reach the port may watch and steer."""
        return self._url

    @property
    def path(self) -> str:
        """How frames reach the screen: "vulkan" and "gl" with no copy, "copy" through the host, or "cpu"."""
        return str(self._state()["path"])

    @property
    def size(self) -> tuple[int, int]:
        """The frame's width and height, in pixels."""
        width, height = self._state()["size"]
        return width, height

    @property
    def arrays_drawn(self) -> int:
        """How many of the images and shapes that you have given have reached a frame."""
        return int(self._state()["arrays_drawn"])

    @property
    def mouse(self) -> Mouse:
        """With no window, it rests in the centre."""
        return Mouse(*self._state()["mouse"])

    @property
    def keys(self) -> frozenset[str]:
        """Such as "w", "space" and "left": those that are down, or were tapped since the last frame."""
        state = self._state()
        self._presses_seen = state["key_presses"]
        keys = zip(state["keys_down"], self._presses_seen, self._presses_dealt_with, strict=True)
        return frozenset(
            KEY_NAMES.get(key, chr(key))
            for key, (is_down, now, before) in enumerate(keys)
            if is_down or now != before
        )

    @property
    def pixel(self) -> tuple[int, int] | None:
        """The image's (x, y) under the pointer, or None."""
        pixel: tuple[int, int] | None = self._state()["pixel"]
        return pixel

    @eager
    def events(self) -> list[Event]:
        """The clicks, turns of the wheel and key presses since the last call. The latest 256 are kept."""
        events = []
        while event := self._handle.call(_view.next_event):
            kind, name, bits, x, y, pixel, image, wheel = event
            held = frozenset(each for bit, each in enumerate(MODIFIERS) if bits >> bit & 1)
            events.append(
                Event(EVENT_KINDS[kind], name, held, x, y, pixel, image if pixel else None, wheel)
            )
        return events

    @property
    def text(self) -> str:
        """A status of up to 8 lines once it is wrapped, at the top right."""
        return self._text

    @text.setter
    @eager
    def text(self, text: str) -> None:
        self._text = str(text)
        self._handle.call(_view.set_text, self._text)

    @property
    def title(self) -> str:
        """If it is empty, the window's title names the path."""
        return self._title

    @title.setter
    @eager
    def title(self, title: str) -> None:
        self._title = str(title)
        self._handle.call(_view.set_title, self._title)

    @eager
    def _control(
        self, call: Callable[..., State], name: str, first: State, *bounds: float
    ) -> State:
        state = self._handle.call(call, name, *bounds, first)
        last: State = self._control_states.get(name, first) if state is None else state
        self._control_states[name] = last
        return last

    @overload
    def slider(self, name: str, low: int, high: int, value: int | None = None) -> int: ...
    @overload
    def slider(self, name: str, low: float, high: float, value: float | None = None) -> float: ...
    def slider(self, name: str, low: float, high: float, value: float | None = None) -> float:
        """Gives the slider's value. The first call makes it, at `value` or else at `low`.

        If all that you give are integers, so is the result.
        """
        first = low if value is None else value
        if all(isinstance(each, numbers.Integral) for each in (low, high, first)):
            return self._control(_view.integer_slider, name, int(first), low, high)
        return self._control(_view.slider, name, float(first), low, high)

    def checkbox(self, name: str, value: bool = False) -> bool:
        """Gives whether it is ticked. The first call makes it."""
        return self._control(_view.checkbox, name, bool(value))

    @eager
    def button(self, name: str) -> bool:
        """Gives True once for each click. The first call makes it."""
        return bool(self._handle.call(_view.button, name, False))

    @property
    @eager
    def camera(self) -> Camera:
        """The user orbits it by dragging. It waits for any framing that new geometry calls for.

        Set it to a Camera, to `camera._replace(yaw=1)`, or to None to frame the geometry again.
        """
        if functions.thread is None:  # Otherwise the view's thread is waiting for that function.
            self._handle.call(_view.await_framing)
        if not self._drag and self.is_open:
            self._drag = "camera"
            self._handle.call(_view.set_drag, "camera")
        return Camera(*self._state()["camera"])

    @camera.setter
    def camera(self, camera: Camera | None) -> None:
        if camera is not None and len(camera) < 4:
            raise ValueError(
                f"a camera has a yaw, a pitch, a distance and a target, not {camera!r}"
            )
        place = () if camera is None else (*camera[:3], _shapes.as_vector(camera[3], "the target"))
        self._draw(_view.set_camera, *place)

    @eager
    def look_at(self, eye: Any, target: Any) -> None:
        """Places the camera. Each is any array of three."""
        self._draw(
            _view.look_at,
            _shapes.as_vector(eye, "the eye"),
            _shapes.as_vector(target, "the target"),
        )
