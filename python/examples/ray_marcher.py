"""A renderer of your own, driven by the window's camera. With a PNG's name, it opens no window."""

import sys

import baton
import torch

device = "cuda" if torch.cuda.is_available() else "cpu"


def distance(points: torch.Tensor) -> torch.Tensor:
    """The distance to a ball that is carved into a gyroid."""
    gyroid = ((5 * points).sin() * (5 * points).roll(1, -1).cos()).sum(-1).abs() / 8 - 0.04
    return torch.maximum(points.norm(dim=-1) - 1, gyroid)


with baton.Window(headless=len(sys.argv) > 1, up="z") as window:
    window.look_at((2.4, -2.4, 1.2), (0, 0, 0))
    while window.is_open:
        camera, (width, height) = window.camera, window.size
        pose = torch.tensor(camera.camera_to_world, device=device)
        ys, xs = (torch.arange(side, device=device) + 0.5 for side in (height, width))
        pixels = torch.stack(torch.broadcast_tensors(xs, ys[:, None], xs.new_ones(1)), dim=-1)
        rays = pixels @ torch.tensor(camera.intrinsics).inverse().T.to(device) @ pose[:3, :3].T
        rays, points = torch.nn.functional.normalize(rays, dim=-1), pose[:3, 3]
        for _ in range(48):
            points = points + rays * distance(points).clamp(max=1)[..., None]
        light = (distance(points - 0.02 * rays) - distance(points)) / 0.02
        shade = (distance(points) < 0.01) * (0.15 + light) * points.norm(dim=-1) ** 2
        window.show((0.6 + 0.4 * points) * shade[..., None], range=(0, 1))
        window.pace()
        if len(sys.argv) > 1:
            window.save(sys.argv[1])
            break
