"""Finds where an array's elements are, and on which stream to read them. It imports no framework."""

import math
import sys
from typing import Any, NamedTuple

from . import _view

LEGACY_STREAM = 1

# In the order of baton_view_type.
TYPES = [
    "float32",
    "float16",
    "bfloat16",
    "float64",
    "uint8",
    "bool",
    "int32",
    "uint32",
    "int64",
    "uint64",
]
FLOATS, COLOURS, INDICES = TYPES[:4], TYPES[:6], TYPES[6:]
CHANNEL_COUNTS = (1, 3, 4)

DLPACK_KINDS = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex"}
DLPACK_BOOL = 6
DLPACK_ON_HOST, DLPACK_ON_GPU = (1, 3), (2, 13)


class Array(NamedTuple):
    address: int
    type: str
    shape: tuple[int, ...]
    strides: tuple[int, ...]  # In elements.
    owner: object  # What keeps the address valid.
    # Its producer's current stream, whose later work follows our read. With None, we must wait.
    stream: int | None = 0
    is_on_gpu: bool = False

    def for_view(self) -> tuple[int, int, tuple[int, ...], tuple[int, ...]]:
        padding = (0,) * (3 - len(self.shape))
        return self.address, TYPES.index(self.type), self.shape + padding, self.strides + padding


def check_memory(tensor: Any) -> None:
    """A wrapper such as DTensor, or a tensor whose storage FSDP has freed, has a false address."""
    strides = zip(tensor.shape, tensor.stride(), strict=True)
    last = tensor.storage_offset() + sum((size - 1) * stride for size, stride in strides)
    try:
        storage = tensor.untyped_storage()
        is_there = (
            storage.device.type == tensor.device.type
            and storage.data_ptr()
            and last * tensor.element_size() < storage.nbytes()
        )
    except RuntimeError:
        is_there = False
    if not is_there and tensor.numel() > 0:
        raise TypeError(
            f"this {type(tensor).__name__} has no memory of its own: give a plain tensor, "
            "such as a DTensor's to_local() or full_tensor()"
        )


def from_torch(torch: Any, tensor: Any) -> Array:
    if tensor.layout != torch.strided or not (tensor.is_cuda or tensor.device.type == "cpu"):
        raise TypeError(
            f"a tensor must be dense, on the CPU or CUDA, not {tensor.layout} on {tensor.device}"
        )
    check_memory(tensor)
    tensor = tensor.resolve_neg()
    stream = 0
    if tensor.is_cuda:
        current = torch.cuda.current_stream(tensor.device)
        tensor.record_stream(current)  # In case it was allocated on another.
        stream = current.cuda_stream
    name = str(tensor.dtype).removeprefix("torch.")
    shape = tuple(tensor.shape)
    return Array(tensor.data_ptr(), name, shape, tensor.stride(), tensor, stream, tensor.is_cuda)


def from_numpy_or_cupy(array: Any, is_cupy: bool) -> Array:
    """Their __dlpack__ refuses some arrays, such as read-only ones before NumPy 2.1."""
    size = array.dtype.itemsize or 1
    if not array.dtype.isnative or any(stride % size for stride in array.strides):
        array = array.astype(array.dtype.newbyteorder("="), order="C")
    strides = tuple(stride // size for stride in array.strides)
    if not is_cupy:
        return Array(
            array.__array_interface__["data"][0], array.dtype.name, array.shape, strides, array
        )
    stream = sys.modules["cupy"].cuda.get_current_stream(array.device.id).ptr
    return Array(
        array.data.ptr, array.dtype.name, array.shape, strides, array, stream, is_on_gpu=True
    )


def from_dlpack(array: Any, stream: int) -> Array:
    device_type, _ = array.__dlpack_device__()
    if device_type not in DLPACK_ON_HOST + DLPACK_ON_GPU:
        raise TypeError(f"an array must be on the CPU or CUDA, not DLPack's device {device_type}")
    is_on_gpu = device_type in DLPACK_ON_GPU
    ours = (stream or LEGACY_STREAM) if is_on_gpu else None
    try:
        capsule = array.__dlpack__(stream=ours, max_version=(1, 0))
    except TypeError:
        capsule = array.__dlpack__(stream=ours)

    address, (code, bits, lanes), shape, strides = _view.describe(capsule)
    name = "bool" if code == DLPACK_BOOL else f"{DLPACK_KINDS.get(code, f'kind {code} of ')}{bits}"
    if not strides:
        strides = tuple(math.prod(shape[i + 1 :]) for i in range(len(shape)))
    name += f"x{lanes}" * (lanes > 1)
    return Array(address, name, shape, strides, capsule, None if is_on_gpu else 0, is_on_gpu)


def describe(array: Any, role: str, types: list[str], stream: int | None = None) -> Array:
    """`stream` is the one that it will be read on, if that is not to be its producer's."""
    torch, numpy, cupy = (sys.modules.get(name) for name in ("torch", "numpy", "cupy"))
    if torch and isinstance(array, torch.Tensor):
        found = from_torch(torch, array)
    elif numpy and isinstance(array, numpy.ndarray):
        found = from_numpy_or_cupy(array, is_cupy=False)
    elif cupy and isinstance(array, cupy.ndarray):
        found = from_numpy_or_cupy(array, is_cupy=True)
    elif hasattr(array, "__dlpack__"):
        found = from_dlpack(array, stream or 0)
    else:
        raise TypeError(f"{role} must be an array with __dlpack__, not a {type(array).__name__}")
    if found.is_on_gpu and None not in (stream, found.stream) and found.stream != stream:
        # Its producer then makes that stream wait.
        found = from_dlpack(array.detach() if hasattr(array, "detach") else array, stream or 0)
    if found.type not in types:
        raise TypeError(f"{role} must be of {', '.join(types)}, not of {found.type}")
    return found


def as_image(array: Any, layout: str | None) -> Array:
    """As height x width x channels."""
    image = describe(array, "an image", COLOURS)
    if layout not in (None, "HWC", "CHW"):
        raise ValueError(f'layout is "HWC" or "CHW", not {layout!r}')
    axes = list(zip(image.shape, image.strides, strict=True))
    if len(axes) == 4 and image.shape[0] == 1:
        del axes[0]
    if len(axes) == 2:
        axes, layout = [*axes, (1, 0)], "HWC"

    orders = {"HWC": axes, "CHW": axes[1:] + axes[:1]} if len(axes) == 3 else {}
    fits = [
        order
        for name, order in orders.items()
        if layout in (None, name) and order[2][0] in CHANNEL_COUNTS
    ]
    if not fits:
        raise ValueError(
            f"an image must be {layout or 'HW, HWC or CHW'}, with 1, 3 or 4 channels and at most a batch of one, not {image.shape}"
        )
    if len(fits) > 1:
        raise ValueError(f'{image.shape} could be either: give layout="HWC" or layout="CHW"')
    shape, strides = zip(*fits[0], strict=True)
    return image._replace(shape=shape, strides=strides)


def as_rows(array: Any, role: str, types: list[str], stream: int | None = None) -> Array:
    """With two dimensions. A batch of one is dropped, and a single column gains its dimension."""
    rows = describe(array, role, types, stream)
    if len(rows.shape) == 3 and rows.shape[0] == 1:
        return rows._replace(shape=rows.shape[1:], strides=rows.strides[1:])
    if len(rows.shape) == 1:
        return rows._replace(
            shape=(rows.shape[0], 1 if rows.shape[0] else 3), strides=(*rows.strides, 0)
        )
    if len(rows.shape) != 2:
        raise ValueError(f"{role} must have a row for each, not the shape {rows.shape}")
    return rows
