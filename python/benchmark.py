"""Times the package on a GPU, with PyTorch. docs/performance.md has the figures."""

import statistics
import time
from collections.abc import Callable

import baton
import torch

SECONDS = 1.5


def drawn_a_second(window: baton.Window, call: Callable[[], None]) -> tuple[float, float]:
    """Also how long each call holds the caller, in microseconds. The GPU is let catch up after each."""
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
            ("show(tensor.cpu())", lambda: window.show(tensor.cpu())),
        ]:
            rate, hold = drawn_a_second(window, call)
            print(
                f"4K float32, {name}: {rate:.0f} frames a second, and the caller is held {hold:.0f} us"
            )


def time_training(is_by_host: bool) -> None:
    weights = torch.rand((2048, 2048), device="cuda")
    image = torch.rand((720, 1280, 3), device="cuda")

    def steps_a_second(
        products: int, show: Callable[[torch.Tensor], None], count: int = 150
    ) -> float:
        torch.cuda.synchronize()
        started_at = time.perf_counter()
        for _ in range(count):
            for _ in range(products):
                weights @ weights
            show(image)
        torch.cuda.current_stream().synchronize()
        return count / (time.perf_counter() - started_at)

    steps_a_second(10, lambda _: None, 10)
    products = round(10 * steps_a_second(10, lambda _: None, 10) / 100)
    alone = steps_a_second(products, lambda _: None)
    with baton.Window((1280, 720), headless=True, fps=60) as window:
        window.show(image)
        window.read()
        first = window.arrays_drawn
        rate = steps_a_second(
            products, lambda each: window.show(each.cpu() if is_by_host else each)
        )
        frames = (window.arrays_drawn - first) * rate / 150
    print(
        f"steps of {1e3 / alone:.1f} ms{', by .cpu()' * is_by_host}: "
        f"{rate / alone:.1%} of the speed, at {frames:.0f} frames a second"
    )


def time_points(count: int, path: str, is_by_host: bool = False) -> None:
    points = torch.randn((count, 3), device="cuda")

    def move_and_draw() -> None:
        points.add_(1e-6)
        window.points(points.cpu() if is_by_host else points)
        window.render()

    with baton.Window((1280, 720), headless=True, path=path) as window:
        rate, _ = drawn_a_second(window, move_and_draw)
    print(f"{count} points on {path}{', by .cpu()' * is_by_host}: {rate:.0f} frames a second")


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
time_training(is_by_host=False)
time_training(is_by_host=True)
time_points(1_000_000, "vulkan", is_by_host=True)
for each_count in (1_000_000, 3_000_000, 10_000_000):
    time_points(each_count, "vulkan")
time_points(1_000_000, "gl")
time_function()
