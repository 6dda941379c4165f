"""Finds where an array's elements are, and on which stream to read them. It imports no framework."""

import ctypes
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
    "int8",
    "int16",
    "uint16",
]
INTEGERS = [name for name in TYPES if "int" in name]
INTERFACE_KINDS = {"i": "int", "u": "uint", "f": "float", "c": "complex"}
PILLOW_MODES = ("1", "L", "I", "F", "RGB", "RGBA")  # The rest hold indices, or other colours.

DLPACK_KINDS = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex"}
DLPACK_BOOL = 6
DLPACK_ON_HOST, DLPACK_ON_GPU = (1, 3), (2, 13)


class Array(NamedTuple):
    address: int
    type: str
    shape: tuple[int, ...]
    strides: tuple[int, ...]  # In elements.
    owner: object  # What keeps the address valid.
    # The producer's current stream, whose later work follows our read. With None, the call must
    # wait for the read to end.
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
    """Avoids __dlpack__, which refuses some arrays, such as read-only ones before NumPy 2.1."""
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


def compact_strides(shape: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(math.prod(shape[i + 1 :]) for i in range(len(shape)))


def from_interface(interface: dict[str, Any], owner: Any) -> Array:
    """NumPy's array interface, or CUDA's, which has the same form."""
    order, kind, size = (
        interface["typestr"][0],
        interface["typestr"][1],
        int(interface["typestr"][2:] or 8),
    )
    name = "bool" if kind == "b" else f"{INTERFACE_KINDS.get(kind, f'kind {kind} of ')}{8 * size}"
    shape, data = tuple(interface["shape"]), interface.get("data")
    strides = interface.get("strides") or [size * each for each in compact_strides(shape)]
    is_swapped = order == ">" and size > 1
    if (
        interface.get("mask") is not None
        or any(stride % size for stride in strides)
        or (is_swapped and isinstance(data, tuple))
    ):
        raise TypeError(
            f"this {type(owner).__name__} has a mask, strides that are not whole elements, or the other byte order: give a plain copy"
        )
    if isinstance(data, tuple):
        return Array(data[0], name, shape, tuple(stride // size for stride in strides), owner)

    # Reversing the bytes puts each element's in order, and the elements themselves in reverse.
    step = -1 if is_swapped else 1
    copy = bytes(owner if data is None else data)[::step]
    first = (len(copy) - size) * is_swapped + step * interface.get("offset", 0)
    address = (ctypes.cast(ctypes.c_char_p(copy), ctypes.c_void_p).value or 0) + first
    return Array(address, name, shape, tuple(step * stride // size for stride in strides), copy)


def from_cuda_interface(array: Any) -> Array:
    """An array that names no stream is ready.

    Numba names none for its default stream. Any other producer's stream is then unknown.
    """
    interface = array.__cuda_array_interface__
    usual = 0 if type(array).__module__.startswith("numba") else None
    stream = interface.get("stream") or usual
    return from_interface(interface, array)._replace(stream=stream, is_on_gpu=True)


def from_buffer(array: Any, role: str) -> Array:
    try:
        view = memoryview(array)
    except TypeError:
        raise TypeError(f"{role} must be an array, not a {type(array).__name__}") from None
    letter = view.format.lstrip("@=<>!")
    kinds = {
        "?": "b",
        **dict.fromkeys("efd", "f"),
        **dict.fromkeys("bhilqn", "i"),
        **dict.fromkeys("BHILQN", "u"),
    }
    typestr = f"{'>' if view.format[0] in '>!' else '<'}{kinds.get(letter, 'V')}{view.itemsize}"
    return from_interface({"typestr": typestr, "shape": view.shape, "data": view.tobytes()}, array)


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
    strides = strides or compact_strides(shape)
    name += f"x{lanes}" * (lanes > 1)
    return Array(address, name, shape, strides, capsule, None if is_on_gpu else 0, is_on_gpu)


def find(array: Any, role: str, stream: int) -> Array:
    torch, numpy, cupy, pillow = map(sys.modules.get, ("torch", "numpy", "cupy", "PIL.Image"))
    if torch and isinstance(array, torch.Tensor):
        return from_torch(torch, array)
    if numpy and isinstance(array, numpy.ndarray):
        return from_numpy_or_cupy(array, is_cupy=False)
    if cupy and isinstance(array, cupy.ndarray):
        return from_numpy_or_cupy(array, is_cupy=True)
    if pillow and isinstance(array, pillow.Image) and array.mode.split(";")[0] not in PILLOW_MODES:
        array = array.convert("RGBA")
    if hasattr(array, "__dlpack__"):
        return from_dlpack(array, stream)
    if hasattr(array, "__cuda_array_interface__"):
        return from_cuda_interface(array)
    if interface := getattr(array, "__array_interface__", None):
        return from_interface(interface, array)
    if hasattr(array, "__array__"):
        return from_numpy_or_cupy(array.__array__(), is_cupy=False)
    return from_buffer(array, role)


def describe(array: Any, role: str, types: list[str], stream: int | None = None) -> Array:
    """`stream` is the stream that the array will be read on, if not its producer's."""
    found = find(array, role, stream or 0)
    streams = {each or LEGACY_STREAM for each in (stream, found.stream) if each is not None}
    if found.is_on_gpu and len(streams) > 1:
        if not hasattr(array, "__dlpack__"):
            raise ValueError(f"{role} must be on the same stream as the rest of the shape")
        # Through DLPack, the array's producer makes `stream` wait for its own work.
        found = from_dlpack(array.detach() if hasattr(array, "detach") else array, stream or 0)
    if found.type not in types:
        raise TypeError(f"{role} must be of {', '.join(types)}, not of {found.type}")
    return found
