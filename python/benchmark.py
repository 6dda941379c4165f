"""Times the package on a GPU, with PyTorch. docs/performance.md has the figures."""

import contextlib
import io
import itertools
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import baton
import PIL.Image
import torch

SECONDS = 1.5
MAPPED: dict[str, Any] = {"range": "auto", "colormap": "viridis"}


def drawn_a_second(window: baton.Window, call: Callable[[], None]) -> tuple[float, float]:
    """Gives frames a second, and the microseconds that each call holds the caller.

    The GPU is allowed to catch up after each call.
    """
    for _ in range(3):
        call()
        window.read()
    holds = []
    first, started_at = window.arrays_drawn, time.perf_counter()
    while (now := time.perf_counter()) < started_at + SECONDS:
        call()
        holds.append(time.perf_counter() - now)
        torch.cuda.current_stream().synchronize()
    return (window.arrays_drawn - first) / (now - started_at), 1e6 * statistics.median(holds)


def time_images() -> None:
    tensor = torch.rand((2160, 3840, 3), device="cuda")
    with baton.Window((1280, 720), headless=True) as window:
        for name, call in [
            ("show(tensor)", lambda: window.show(tensor)),
            ("one channel, auto, viridis", lambda: window.show(tensor[..., 0], **MAPPED)),
            ("show(tensor.cpu())", lambda: window.show(tensor.cpu())),
        ]:
            rate, hold = drawn_a_second(window, call)
            print(
                f"4K float32, {name}: {rate:.0f} frames a second, and the caller is held {hold:.0f} us"
            )


def median_ms(call: Callable[[], object], count: int = 100) -> float:
    return 1e3 * statistics.median(timeit.repeat(call, number=1, repeat=count))


@contextlib.contextmanager
def watched(window: baton.Window, show: Callable[[], None]) -> Iterator[None]:
    """If the window is served, a scripted tab watches it from a process of its own."""
    if not window.url:
        yield
        return
    command = [sys.executable, str(Path(__file__).with_name("benchmark_serving.py")), window.url]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as tab:
        try:
            show()
            assert tab.stdout and tab.stdout.readline(), "the tab got no frame"
            yield
        finally:
            tab.terminate()


def time_training(step_ms: float, how: str = "", **options: Any) -> None:
    """The loop takes turns with and without the window's images, and the median turn counts."""
    weights = torch.rand((2048, 2048), device="cuda")
    image = torch.rand((720, 1280, 3), device="cuda")

    # A tab is sent only what changes, so the watched image slides.
    wide, shifts, due_at = (
        torch.rand((720, 1380, 3), device="cuda"),
        itertools.cycle(range(100)),
        [0.0],
    )

    def encode_as_usual() -> None:
        if time.perf_counter() > due_at[0]:
            due_at[0] = max(due_at[0] + 1 / 60, time.perf_counter())
            pixels = (image * 255).byte().cpu().numpy()
            PIL.Image.fromarray(pixels).save(io.BytesIO(), "JPEG", quality=85)

    shows: dict[str, Callable[[], None]] = {
        "watched": lambda: window.show(wide[:, next(shifts) :][:, :1280]),
        "by .cpu() and a JPEG": encode_as_usual,
        "": lambda: window.show(image),
        "by .cpu()": lambda: window.show(image.cpu()),
        "auto and viridis": lambda: window.show(image[..., 0], **MAPPED),
    }

    def ms_a_step(products: int, show: Callable[[], None], count: int) -> float:
        torch.cuda.synchronize()
        started_at = time.perf_counter()
        for _ in range(count):
            for _ in range(products):
                weights @ weights
            show()
        torch.cuda.current_stream().synchronize()
        return 1e3 * (time.perf_counter() - started_at) / count

    ms_a_step(10, lambda: None, 10)
    products, count = round(step_ms / ms_a_step(1, lambda: None, 100)), round(500 / step_ms)
    shares = []
    with baton.Window((1280, 720), **options) as window, watched(window, shows["watched"]):
        for _ in range(3):
            window.show(image)
            window.read()
            alone, first = ms_a_step(products, lambda: None, count), window.arrays_drawn
            shown = ms_a_step(products, shows[how], count)
            shares.append(alone / shown)
        print(
            f"steps of {alone:.1f} ms, {options} {how}: "
            f"{statistics.median(shares):.1%} of the speed, "
            f"at {1e3 * (window.arrays_drawn - first) / count / shown:.0f} frames a second"
        )


def time_reading() -> None:
    tensor = torch.randint(256, (1080, 1920, 4), dtype=torch.uint8, device="cuda")
    with baton.Window(headless=True) as window:

        def show_and_read() -> None:
            window.show(tensor)
            window.read()

        print(
            f"1080p bytes: show and read {median_ms(show_and_read):.2f} ms, .cpu() {median_ms(tensor.cpu):.2f} ms"
        )
    with (
        baton.Window((1920, 1080), headless=True) as window,
        tempfile.TemporaryDirectory() as folder,
    ):
        png = Path(folder, "scene.png")
        window.render()
        print(
            f"saving the 1080p scene: {median_ms(lambda: window.save(png), 5):.0f} ms, {png.stat().st_size} bytes"
        )


def time_alternation() -> None:
    image = torch.rand((720, 1280, 3), device="cuda")
    points = torch.randn((100_000, 3), device="cuda")
    with baton.Window((1280, 720), headless=True) as window:

        def until_drawn(call: Callable[[], object]) -> None:
            before = window.arrays_drawn
            call()
            while window.arrays_drawn == before:
                pass

        calls: list[Callable[[], object]] = [
            lambda: window.show(image),
            lambda: window.show(image, linear=True),
            lambda: window.points(points),
        ]
        drawn = median_ms(lambda: list(map(until_drawn, calls))) / 3
        read = median_ms(lambda: [(call(), window.read().nbytes) for call in calls]) / 3
        print(
            f"an image, a linear one and points in turn: {drawn:.2f} ms each until drawn, {read:.2f} ms with read"
        )


def add_sheet(window: baton.Window) -> None:
    """Adds a flat mesh of 180,000 triangles."""
    sheet = torch.cartesian_prod(*[torch.linspace(-3, 3, 301)] * 2, torch.zeros(1))
    corners = torch.arange(301 * 301).view(301, 301)[:-1, :-1].reshape(-1, 1)
    window.mesh(sheet, (corners + torch.tensor([0, 1, 301, 1, 302, 301])).flatten(), name="sheet")


def time_drawing_alone() -> None:
    with baton.Window((1280, 720), headless=True, path="vulkan") as window:
        window.points(torch.randn((1_000_000, 3), device="cuda"))
        bare = median_ms(window.render, 300)
        add_sheet(window)
        print(
            f"a million still points: {bare:.2f} ms a frame, and {median_ms(window.render, 300):.2f} with that mesh"
        )


def time_points(count: int, path: str, is_by_host: bool = False, has_mesh: bool = False) -> None:
    points = torch.randn((count, 3), device="cuda")

    def move_and_draw() -> None:
        points.add_(1e-6)
        window.points(points.cpu() if is_by_host else points)
        window.render()

    with baton.Window((1280, 720), headless=True, path=path) as window:
        if has_mesh:
            add_sheet(window)
        rate, _ = drawn_a_second(window, move_and_draw)
    print(
        f"{count} points on {path}{', by .cpu()' * is_by_host}{', with a still mesh' * has_mesh}: {rate:.0f} frames a second"
    )


def time_function() -> None:
    with baton.Window((1920, 1080), headless=True) as window:
        for count in (20, 1000):
            started_at = time.perf_counter()
            for _ in range(count):
                window.render(lambda frame: torch.from_dlpack(frame.color).mul_(0.5))
            window.read()
        print(
            f"the scene at 1080p through a function: {count / (time.perf_counter() - started_at):.0f} frames a second"
        )


print(torch.cuda.get_device_name())
time_images()
for each_way in ("", "auto and viridis"):
    time_training(2.7, each_way, headless=True)
    time_training(2.7, each_way)
time_training(2.7, "by .cpu()")
time_training(2.7, "watched", serve=0)
time_training(2.7, "by .cpu() and a JPEG", headless=True)
time_reading()
time_alternation()
time_points(1_000_000, "vulkan", is_by_host=True)
for each_count in (1_000_000, 3_000_000, 10_000_000):
    time_points(each_count, "vulkan")
time_points(1_000_000, "vulkan", has_mesh=True)
time_drawing_alone()
time_points(1_000_000, "gl")
time_function()
