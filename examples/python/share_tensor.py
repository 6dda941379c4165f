#!/usr/bin/env python3
"""PyTorch or CuPy writes into a shared buffer, with no copy, and Vulkan reads it.

Look at Engine.__cuda_array_interface__, which lends the buffer as an array, and at the two
writers, which work on the engine's stream: only work on that stream is covered by a hand-off.

Run the copy that the build puts beside libengine.so: share_tensor.py torch|cupy
"""

import ctypes
import sys
from pathlib import Path

HEIGHT, WIDTH = 201, 515
FRAMES = 5


class Engine:
    """engine.c, with a buffer of HEIGHT x WIDTH floats."""

    def __init__(self) -> None:
        self._c = ctypes.CDLL(str(Path(__file__).resolve().with_name("libengine.so")))
        # ctypes would cut each of these to 32 bits.
        self._c.engine_open.restype = ctypes.c_void_p
        self._c.engine_pointer.restype = ctypes.c_uint64
        self._c.engine_stream.restype = ctypes.c_void_p
        self._seen = (ctypes.c_float * (HEIGHT * WIDTH))()
        size = ctypes.c_size_t(ctypes.sizeof(self._seen))
        self._handle = ctypes.c_void_p(self._c.engine_open(size))
        self.pointer: int = self._c.engine_pointer(self._handle)
        self.stream: int = self._c.engine_stream(self._handle)

    @property
    def __cuda_array_interface__(self) -> dict[str, object]:
        return {
            "version": 3,
            "shape": (HEIGHT, WIDTH),
            "typestr": "<f4",
            "data": (self.pointer, False),
            "stream": None,  # The writers are on the engine's stream, so none has to wait for it.
        }

    def read_with_vulkan(self) -> list[float]:
        self._c.engine_read(self._handle, self._seen)
        return list(self._seen)

    def close(self) -> None:
        """Every array on the buffer dangles from here on."""
        self._c.engine_close(self._handle)


def write_with_torch(engine: Engine, frame: int) -> None:
    import torch

    with torch.cuda.stream(torch.cuda.ExternalStream(engine.stream)):
        shared = torch.as_tensor(engine, device="cuda")
        torch.arange(HEIGHT * WIDTH, out=shared.view(-1))
        shared += frame


def write_with_cupy(engine: Engine, frame: int) -> None:
    import cupy

    with cupy.cuda.ExternalStream(engine.stream):
        shared = cupy.asarray(engine)
        ramp = cupy.arange(HEIGHT * WIDTH, dtype=shared.dtype).reshape(shared.shape)
        cupy.add(ramp, frame, out=shared)


def main() -> int:
    writers = {"torch": write_with_torch, "cupy": write_with_cupy}
    if len(sys.argv) != 2 or sys.argv[1] not in writers:
        print("usage: share_tensor.py torch|cupy", file=sys.stderr)
        return 2

    engine = Engine()
    try:
        for frame in range(FRAMES):
            writers[sys.argv[1]](engine, frame)
            if engine.read_with_vulkan() != list(range(frame, frame + HEIGHT * WIDTH)):
                print(f"frame {frame} is wrong", file=sys.stderr)
                return 1
    finally:
        engine.close()
    print(f"python: Vulkan read all that {sys.argv[1]} wrote, in {FRAMES} frames")
    return 0


if __name__ == "__main__":
    sys.exit(main())
