"""What a function of Window.render is given."""

import sys
from typing import Any

from . import _view
from ._arrays import LEGACY_STREAM

# In the order of their bits in <baton/view.h>, each with its channels and their bits.
IMAGES = {"color": (4, 16), "depth": (1, 32), "normal": (4, 16), "motion": (2, 16)}
NO_WAIT, PER_THREAD_STREAM = -1, 2


class Streams:
    """Puts the work of other streams between a frame's render and its effects."""

    def __init__(self, frame: int, device: int, stream: int) -> None:
        self.frame = frame if device >= 0 else 0  # Also 0 once the frame is over.
        self.device = device
        self.held: dict[int, object] = dict.fromkeys([stream, LEGACY_STREAM, PER_THREAD_STREAM])

    def join(self, stream: int | None) -> None:
        """Only a stream that is held here is sure to outlive the function."""
        if not self.frame or stream == NO_WAIT:
            return
        if (stream or LEGACY_STREAM) in self.held:
            _view.join_stream(self.frame, stream or LEGACY_STREAM)
        else:
            self.join_all()

    def join_all(self) -> None:
        if self.frame:
            _view.join_all_streams(self.frame)

    def hold(self, stream: int, owner: object) -> None:
        self.held[stream] = owner
        self.join(stream)

    def __enter__(self) -> None:
        """Joins the frameworks' streams, to order the work on an earlier frame's tensors too."""
        torch, cupy = sys.modules.get("torch"), sys.modules.get("cupy")
        if self.frame and torch and torch.cuda.is_initialized():
            current = torch.cuda.current_stream(self.device)
            self.hold(current.cuda_stream, current)
        if self.frame and cupy:
            current = cupy.cuda.get_current_stream(self.device)
            self.hold(current.ptr, current)

    def __exit__(self, *_: object) -> None:
        self.frame = 0


class Image:
    """One of a frame's images, for torch.from_dlpack, cupy.asarray or numpy.asarray.

    No copy is made. Once the frame is over, such an array holds stale values, but is safe to use.
    """

    __slots__ = ("__weakref__", "_loan", "_streams", "address", "dtype", "shape")

    def __init__(
        self, memory: object, address: int, shape: tuple[int, int, int], bits: int, streams: Streams
    ) -> None:
        self._loan = (memory, address, shape, bits, streams.device)
        self._streams = streams
        self.address = address
        self.shape = shape if shape[2] > 1 else shape[:2]
        self.dtype = f"float{bits}"

    def __dlpack_device__(self) -> tuple[int, int]:
        return (1, 0) if self._streams.device < 0 else (2, self._streams.device)

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        if copy or dl_device not in (None, self.__dlpack_device__()):
            raise BufferError("a frame's image is only lent, where it is")
        self._streams.join(stream)
        return _view.lend(*self._loan, max_version is not None and max_version[0] >= 1)

    @property
    def __array_interface__(self) -> dict[str, Any]:
        if self._streams.device >= 0:
            raise TypeError('this frame is on the GPU: for NumPy, open the window with path="cpu"')
        return self._interface()

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        """Its consumer does not say which stream it will use, so the frame waits for them all."""
        if self._streams.device < 0:
            raise AttributeError("this frame is on the host")
        self._streams.join_all()
        return self._interface()

    def _interface(self) -> dict[str, Any]:
        typestr = "<f2" if self.dtype == "float16" else "<f4"
        return {
            "version": 3,
            "data": (self.address, False),
            "shape": self.shape,
            "typestr": typestr,
        }


class Frame:
    """A frame between its render and its effects. Row 0 is the top.

    Attributes:
        number: From 0, counting the calls of render.
        time: The scene's, in seconds.
        stream: CUDA's, as an integer, for kernels that you launch yourself. It is 0 on the host.
    """

    __slots__ = (
        "__weakref__",
        "_images",
        "_streams",
        "height",
        "number",
        "stream",
        "time",
        "width",
    )

    def __init__(
        self,
        address: int,
        number: int,
        time: float,
        width: int,
        height: int,
        device: int,
        stream: int,
        images: tuple[tuple[object, int] | None, ...],
    ) -> None:
        self.number = number
        self.time = time
        self.width = width
        self.height = height
        self.stream = stream
        self._streams = Streams(address, device, stream)
        self._images = {
            name: Image(*image, (height, width, channels), bits, self._streams)
            for (name, (channels, bits)), image in zip(IMAGES.items(), images, strict=True)
            if image
        }

    def _image(self, name: str) -> Image:
        if name not in self._images:
            raise ValueError(f'the frame has no {name}: ask for it with inputs=["{name}"]')
        return self._images[name]

    @property
    def color(self) -> Image:
        """H x W x 4 float16: linear light, and alpha. Change it in place."""
        return self._image("color")

    @property
    def depth(self) -> Image:
        """H x W float32: the distance along the camera's axis, and infinity for the sky."""
        return self._image("depth")

    @property
    def normal(self) -> Image:
        """H x W x 4 float16: a unit vector in the world's axes and a 0. It is zero for the sky."""
        return self._image("normal")

    @property
    def motion(self) -> Image:
        """H x W x 2 float16: pixels right and down, to where this surface was a frame ago."""
        return self._image("motion")
