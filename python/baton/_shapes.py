"""What `points`, `mesh` and `lines` are given, as the rows of a shape."""

import array
import math
from numbers import Integral
from typing import Any, NamedTuple

from . import _arrays
from ._arrays import Array


class Shape(NamedTuple):
    positions: Array
    colors: Array | None
    indices: Array | None
    stream: int


def as_vector(given: Any, role: str) -> tuple[float, ...]:
    """Takes any array of three numbers."""
    try:
        x, y, z = map(float, given.tolist() if hasattr(given, "tolist") else given)
    except (TypeError, ValueError):
        raise ValueError(f"{role} must be three numbers, not {given!r}") from None
    return x, y, z


def _from_list(given: Any, role: str) -> Array:
    """Numbers, or rows of them. A list's colours go up to 255 if they are integers and any is over 1."""
    try:
        rows = [list(row) for row in given] if given and hasattr(given[0], "__len__") else None
        flat = list(given) if rows is None else [number for row in rows for number in row]
        is_whole = role in ("faces", "edges") or (
            role == "colors"
            and all(isinstance(n, Integral) for n in flat)
            and max(flat, default=0) > 1
        )
        numbers = array.array("q" if is_whole else "d", flat)
    except TypeError as error:
        raise TypeError(
            f"{role} must be an array, or a list of numbers or of rows: {error}"
        ) from None
    if rows and len({len(row) for row in rows}) > 1:
        raise ValueError(f"the rows of {role} must all be of one length")
    shape = (len(rows), len(rows[0])) if rows else (len(flat),)
    kind = "int64" if is_whole else "float64"
    return Array(numbers.buffer_info()[0], kind, shape, _arrays.compact_strides(shape), numbers)


def _describe(given: Any, role: str, types: list[str], stream: int | None) -> Array:
    """A leading dimension of 1, as in a batch of one, is dropped."""
    is_list = isinstance(given, list | tuple)
    found = _from_list(given, role) if is_list else _arrays.describe(given, role, types, stream)
    if len(found.shape) > 2 and found.shape[0] == 1:
        found = found._replace(shape=found.shape[1:], strides=found.strides[1:])
    if not 0 < len(found.shape) <= (2 if types is _arrays.INTEGERS else 3) or 0 in found.shape[1:]:
        raise ValueError(f"{role} must have a row for each, not the shape {found.shape}")
    return found


def _in_rows_of(flat: Array, length: int, role: str) -> Array:
    if len(flat.shape) > 1:
        return flat
    if flat.shape[0] % length:
        raise ValueError(f"{flat.shape[0]} numbers of {role} do not make rows of {length}")
    (step,) = flat.strides
    return flat._replace(shape=(flat.shape[0] // length, length), strides=(length * step, step))


def _as_colours(colors: Array, places: tuple[int, ...]) -> Array:
    count = math.prod(places)
    if colors.shape == (1, count) and count > 4:  # A batch of one, of greys.
        colors = colors._replace(shape=(count,), strides=colors.strides[1:])
    if colors.shape == (count,) and count in (3, 4):
        raise ValueError(
            f"{count} numbers for {count} points could be one colour, or a grey for each: "
            f"give the shape (1, {count}) or ({count}, 1)"
        )
    if colors.shape in ((3,), (4,)):
        return _in_rows_of(colors, colors.shape[0], "colors")
    if colors.shape == places or len(colors.shape) == 1:
        return colors._replace(shape=(*colors.shape, 1), strides=(*colors.strides, 0))
    return colors


def as_shape(positions: Any, colors: Any, indices: Any, role: str) -> Shape:
    """`role` is "faces" or "edges". The first array that is on a GPU chooses the stream."""
    found: list[Array | None] = []
    stream = None
    for given, name, types in [
        (positions, "positions", _arrays.TYPES),
        (colors, "colors", _arrays.TYPES),
        (indices, role, _arrays.INTEGERS),
    ]:
        each = None if given is None and found else _describe(given, name, types, stream)
        if each and each.is_on_gpu and stream is None:
            stream = each.stream or 0
        found.append(each)
    points, colours, corners = found
    assert points
    points = _in_rows_of(points, 3, "positions")
    return Shape(
        points,
        colours and _as_colours(colours, points.shape[:-1]),
        corners and _in_rows_of(corners, 3 if role == "faces" else 2, role),
        stream or 0,
    )
