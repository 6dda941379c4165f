"""A small network learns a picture of the scene, and you watch it do so.

With the name of a PNG, it opens no window.
"""

import sys

import baton
import torch

device = "cuda" if torch.cuda.is_available() else "cpu"
width, height = 480, 270

with baton.Window((width, height), headless=True) as scene:
    scene.render()
    picture = torch.frombuffer(scene.read(), dtype=torch.uint8).view(height, width, 4)
target = picture[..., :3].to(device) / 255

# It is given sines of each pixel's position, and gives the pixel's colour.
ys, xs = torch.meshgrid(torch.arange(height) / width, torch.arange(width) / width, indexing="ij")
phases = torch.stack([xs, ys], dim=-1) @ (torch.randn(2, 96) * 70)
features = torch.cat([phases.sin(), phases.cos()], dim=-1).to(device)
network = torch.nn.Sequential(
    torch.nn.Linear(192, 192),
    torch.nn.ReLU(),
    torch.nn.Linear(192, 192),
    torch.nn.ReLU(),
    torch.nn.Linear(192, 3),
).to(device)
optimiser = torch.optim.Adam(network.parameters(), lr=2e-3)

with baton.Window((2 * width, 2 * height), headless=len(sys.argv) > 1) as window:
    for _ in range(1000):
        guess = network(features)
        window.show(guess)
        optimiser.zero_grad()
        torch.nn.functional.mse_loss(guess, target).backward()
        optimiser.step()
        if not window.is_open:
            break
    if len(sys.argv) > 1:
        window.save(sys.argv[1])
    window.wait()
