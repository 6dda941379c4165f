"""A million points on a rippling sphere. With the name of a PNG, it opens no window."""

import sys
import time

import baton
import torch

device = "cuda" if torch.cuda.is_available() else "cpu"
directions = torch.nn.functional.normalize(torch.randn(1_000_000, 3, device=device))

with baton.Window(headless=len(sys.argv) > 1) as window:
    while window.is_open:
        waves = torch.sin(7 * directions + time.monotonic() % 6283.2).prod(dim=1, keepdim=True)
        colours = (0.55 + 0.4 * directions) * (0.65 + 0.45 * waves)
        window.points(directions * (1 + 0.25 * waves), colours)
        window.pace()
        if len(sys.argv) > 1:
            window.save(sys.argv[1])
            break
