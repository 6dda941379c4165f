"""A PyTorch filter on the rendered scene: ink where the depth jumps, and fog with distance.

With the name of a PNG, it opens no window.
"""

import sys

import baton
import torch


def ink_and_fog(frame: baton.Frame) -> None:
    colour = torch.from_dlpack(frame.color)[..., :3]
    depth = torch.from_dlpack(frame.depth)

    nearness = 1 / depth  # A flat surface is a straight ramp in this, and the sky is 0.
    around = torch.nn.functional.avg_pool2d(nearness[None], 3, 1, 1, count_include_pad=False)[0]
    is_edge = (around - nearness).abs() > 0.004 * around
    fog = 0.6 * (1 - torch.exp(-((depth / 40) ** 2)))
    colour.lerp_(colour.new_tensor([0.3, 0.2, 0.3]), fog[..., None].half())
    colour.mul_(~is_edge[..., None])


with baton.Window(headless=len(sys.argv) > 1, hud=True) as window:
    while window.is_open:
        window.render(ink_and_fog, inputs=["depth"])
        if len(sys.argv) > 1:
            window.save(sys.argv[1])
            break
