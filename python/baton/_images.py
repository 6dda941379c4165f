"""What `show` is given, as the pictures of a grid."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from . import _arrays

CHANNEL_COUNTS = (1, 3, 4)
LAYOUTS = {"HWC": "HWC", "NHWC": "HWC", "CHW": "CHW", "NCHW": "CHW", "NHW": "NHW"}
ON_GPU = 4  # As <baton/view.h> has it.

Range = tuple[float, float] | str | None
Scale = tuple[float, float, bool, str | None]


class Picture(NamedTuple):
    array: _arrays.Array  # One image, as height x width x channels.
    images: int  # How many images the batch has.
    stride: int  # How many elements apart they are.
    scale: Scale | None = None
    caption: str | None = None

    def for_view(self) -> Any:
        array = self.array
        return array.for_view(), array.stream or 0, *self[1:], ON_GPU * array.is_on_gpu


def as_scale(ends: Any, colormap: Any) -> Scale | None:
    if not isinstance(colormap, str | None):
        raise TypeError(f'colormap is a name such as "viridis", not a {type(colormap).__name__}')
    if ends is None or (isinstance(ends, str) and ends == "auto"):
        return None if ends is None and colormap is None else (0, 0, ends is not None, colormap)
    try:
        low, high = map(float, () if isinstance(ends, str | Mapping) else ends)
    except (TypeError, ValueError):
        low = high = 0
    if low == high:
        raise ValueError(f'range is "auto", or (low, high) with ends that differ, not {ends!r}')
    return low, high, False, colormap


def _is_batch_of_greys(shape: tuple[int, ...]) -> bool:
    """One image with an unusual count of channels, read as a batch, would be long, thin strips."""
    shorter, longer = sorted(shape[1:])
    return shorter > max(CHANNEL_COUNTS) and longer <= 4 * shorter


def as_picture(array: Any, layout: str | None) -> Picture:
    image = _arrays.describe(array, "an image", _arrays.TYPES)
    if layout is not None and layout not in LAYOUTS:
        raise ValueError(f'layout is "HWC", "CHW" or "NHW", not {layout!r}')
    if hasattr(array, "getbands"):  # It is Pillow's.
        layout = "HWC"
    axes, one = list(zip(image.shape, image.strides, strict=True)), (1, 0)
    orders = {}
    if len(axes) == 2:
        orders, layout = {"HW": [one, *axes, one]}, None
    elif len(axes) in (3, 4):
        batch, a, b, c = [one, *axes][-4:]
        orders = {"HWC": [batch, a, b, c], "CHW": [batch, b, c, a]}
        is_one_image = a[0] in CHANNEL_COUNTS or c[0] in CHANNEL_COUNTS
        if len(axes) == 3 and (layout or (not is_one_image and _is_batch_of_greys(image.shape))):
            orders["NHW"] = [a, b, c, one]

    fits = [
        order
        for name, order in orders.items()
        if (layout is None or LAYOUTS[layout] == name) and order[3][0] in CHANNEL_COUNTS
    ]
    if not fits:
        raise ValueError(
            f"an image must be {layout or 'HW, HWC or CHW'}, with 1, 3 or 4 channels, or a batch of those, "
            f'not {image.shape}; for a batch of greys, give layout="NHW"'
        )
    if len(fits) > 1:
        raise ValueError(f'{image.shape} could be either: give layout="HWC" or layout="CHW"')
    shape, strides = zip(*fits[0], strict=True)
    if shape[0] == 0:
        raise ValueError(f"a batch must have an image, and {image.shape} has none")
    return Picture(image._replace(shape=shape[1:], strides=strides[1:]), shape[0], strides[0])


def as_pictures(
    given: Any, layout: str | None, ends: Any = None, colormap: Any = None
) -> list[Picture]:
    if not isinstance(given, Mapping | list | tuple):
        return [as_picture(given, layout)._replace(scale=as_scale(ends, colormap))]
    has_captions = isinstance(given, Mapping)
    arrays = dict(given.items() if isinstance(given, Mapping) else enumerate(given))
    if not arrays:
        raise ValueError(f"there is no image in {given!r}")
    for name, option in [("range", ends), ("colormap", colormap)]:
        if isinstance(option, Mapping) and (strangers := option.keys() - arrays.keys()):
            raise ValueError(f"{name} has {strangers.pop()!r}, but the images are {list(arrays)}")

    pictures = {}
    for key, array in arrays.items():
        try:
            pictures[key] = as_picture(array, layout)
        except (TypeError, ValueError) as error:
            error.args = (f"image {key!r}: {error}",)
            raise
    greys = [key for key, picture in pictures.items() if picture.array.shape[2] == 1]
    if not isinstance(colormap, Mapping):  # If no image is grey, the view refuses a colour map.
        colormap = dict.fromkeys(greys or pictures, colormap)
    return [
        picture._replace(
            scale=as_scale(ends.get(key) if isinstance(ends, Mapping) else ends, colormap.get(key)),
            caption=str(key) if has_captions else None,
        )
        for key, picture in pictures.items()
    ]


def rough_size(pictures: list[Picture]) -> tuple[int, int]:
    """The width and height of their grid, but for its gaps."""
    count = sum(picture.images for picture in pictures)
    columns = count if count <= 3 else math.ceil(math.sqrt(count))
    height, width = (max(picture.array.shape[axis] for picture in pictures) for axis in (0, 1))
    return columns * width, math.ceil(count / columns) * height
