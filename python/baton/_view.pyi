from collections.abc import Callable
from typing import Any, TypeAlias

_Array: TypeAlias = tuple[
    int, int, tuple[int, ...], tuple[int, ...]
]  # Address, type, shape and strides.

VERSION: str

def open(
    size: tuple[int, int],
    flags: int,
    title: str | None,
    path: str | None,
    device: str | None,
    timings: bytes | None,
    trace: bytes | None,
    fps: float,
    /,
) -> int: ...
def close(view: int, /) -> None: ...
def is_open(view: int, /) -> bool: ...
def show(view: int, image: _Array, stream: int, flags: int, /) -> None: ...
def geometry(
    view: int,
    positions: _Array,
    colors: _Array | None,
    triangles: _Array | None,
    point_size: float,
    stream: int,
    flags: int,
    /,
) -> None: ...
def render(view: int, function: Callable[..., None] | None, images: int, /) -> None: ...
def join_stream(frame: int, stream: int, /) -> None: ...
def join_all_streams(frame: int, /) -> None: ...
def read(view: int, /) -> tuple[int, int, bytearray]: ...
def save(view: int, name: bytes, /) -> None: ...
def get_state(view: int, /) -> dict[str, Any]: ...
def set_camera(
    view: int, yaw: float, pitch: float, distance: float, target: tuple[float, ...], /
) -> None: ...
def set_effects(
    view: int, is_automatic: bool, exposure: float, bloom: float, tonemap: str | None, /
) -> None: ...
def describe(
    capsule: object, /
) -> tuple[int, tuple[int, int, int], tuple[int, ...], tuple[int, ...]]: ...
def lend(
    memory: object,
    address: int,
    shape: tuple[int, int, int],
    bits: int,
    device: int,
    is_versioned: bool,
    /,
) -> object: ...
def take_notices() -> list[str]: ...
def doctor(*options: str) -> int: ...
