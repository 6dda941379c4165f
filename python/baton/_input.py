"""What a window tells of the user."""

from typing import NamedTuple

KEY_NAMES = {
    9: "tab",
    27: "escape",
    32: "space",
    256: "left",
    257: "right",
    258: "up",
    259: "down",
    260: "f1",
}

EVENT_KINDS = ("key", "click", "wheel")  # Both tuples are in <baton/view.h>'s order.
MODIFIERS = ("shift", "ctrl", "alt", "super")

Matrix = tuple[tuple[float, ...], ...]


class Event(NamedTuple):
    """A press of a key or a button, or a turn of the wheel.

    Attributes:
        kind: "key", "click" or "wheel".
        name: What a key types, such as "+" or "A", or its name, such as "enter", "shift" or "f5".
            A click's is "left", "right" or "middle".
        modifiers: Those of "shift", "ctrl", "alt" and "super" that were down.
        x, y: Where the pointer was, in the frame's pixels.
        pixel: The image's (x, y) that was under it, or None.
        image: Which image of a grid that was, from 0, or None.
        wheel: Notches across, and away from the user.
    """

    kind: str
    name: str
    modifiers: frozenset[str]
    x: float
    y: float
    pixel: tuple[int, int] | None
    image: int | None
    wheel: tuple[float, float]


class Mouse(NamedTuple):
    """Where it is, in the frame's pixels, and which of its buttons are down."""

    x: float
    y: float
    left: bool
    right: bool
    middle: bool


class Camera(NamedTuple):
    """It orbits its target. With y up, and a yaw and a pitch of 0 radians, it looks along -z.

    A positive yaw moves the eye to its right, and a positive pitch moves it up. The rest follow from
    the first four, and setting a window's camera ignores them.

    Attributes:
        world_to_camera, projection: 4 x 4 rows, for column vectors, as OpenGL has them.
        intrinsics: 3 x 3, in the frame's pixels, with a pixel's centre at + 0.5.
        camera_to_world: 4 x 4. It and `intrinsics` are in OpenCV's axes: x right, y down and z ahead.
    """

    yaw: float
    pitch: float
    distance: float
    target: tuple[float, float, float] = (0, 0, 0)
    eye: tuple[float, ...] = ()
    world_to_camera: Matrix = ()
    projection: Matrix = ()
    intrinsics: Matrix = ()
    camera_to_world: Matrix = ()
