"""Particles fall on a mesh, in a box of lines. With the name of a PNG, it opens no window."""

import itertools
import sys

import baton
import torch

device = "cuda" if torch.cuda.is_available() else "cpu"
COUNT, SIDE, STEP = 100_000, 80, 0.01


def height_at(xy: torch.Tensor) -> torch.Tensor:
    return 0.6 * torch.exp(-5 * xy.square().sum(-1)) - 1


ground = torch.cartesian_prod(*[torch.linspace(-1, 1, SIDE)] * 2)
squares = torch.arange(SIDE**2).view(SIDE, SIDE)[:-1, :-1].reshape(-1, 1)
faces = (squares + torch.tensor([0, 1, SIDE, 1, SIDE + 1, SIDE])).flatten()
corners = list(itertools.product((-1, 1), repeat=3))
edges = [(a, a | bit) for a in range(8) for bit in (1, 2, 4) if not a & bit]

positions = 0.08 * torch.randn(COUNT, 3, device=device) + torch.tensor([0, 0, 0.8], device=device)
starts, velocities = positions.clone(), torch.zeros_like(positions)
births = torch.randint(150, (COUNT, 1), device=device)

with baton.Window(headless=len(sys.argv) > 1, up="z") as window:
    window.lines(corners, edges, (0.6, 0.6, 0.6), name="box")
    window.mesh(
        torch.column_stack([ground, height_at(ground)]), faces, (0.8, 0.7, 0.55), name="hill"
    )
    for step in itertools.count():
        is_new = births == step % 150
        positions, velocities = starts.where(is_new, positions), velocities * ~is_new
        velocities[:, 2] -= window.slider("gravity", 0.5, 8, 3) * STEP
        positions = (positions + STEP * velocities).clamp(-1, 1)

        # A particle that has reached the hill bounces off it.
        xy, floor = positions[:, :2], height_at(positions[:, :2])
        normals = torch.column_stack([10 * xy * (floor[:, None] + 1), torch.ones_like(floor)])
        normals = torch.nn.functional.normalize(normals)
        inwards = (velocities * normals).sum(1).clamp(max=0) * (positions[:, 2] <= floor)
        velocities -= 1.4 * inwards[:, None] * normals
        positions[:, 2] = positions[:, 2].maximum(floor)

        window.points(
            positions, velocities.norm(dim=1), 1, name="drops", range=(0, 3), colormap="turbo"
        )
        window.pace()
        if not window.is_open or (len(sys.argv) > 1 and step == 300):
            break
    if len(sys.argv) > 1:
        window.save(sys.argv[1])
