"""A small network learns a picture of the scene, and you watch it do so and set its pace.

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

# The network is given sines of each pixel's position, and gives the pixel's colour.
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

with baton.Window((3 * width + 4, height + 150), headless=len(sys.argv) > 1) as window:
    for step in range(1000):
        optimiser.param_groups[0]["lr"] = window.slider("learning rate", 0.0, 0.01, 0.002)
        guess = network(features)
        loss = torch.nn.functional.mse_loss(guess, target)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()

        images = {"truth": target, "prediction": guess, "error": (guess - target).mean(dim=-1)}
        window.show(images, range={"prediction": (0, 1), "error": "auto"}, colormap="coolwarm")
        window.text = f"step {step}, loss {loss.item():.5f}"
    if len(sys.argv) > 1:
        window.save(sys.argv[1])
    window.wait()
