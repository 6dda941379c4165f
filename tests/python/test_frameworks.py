"""PyTorch, CuPy, JAX and Numba on a GPU."""

import gc
import os
import sys
import time
import unittest
from pathlib import Path
from unittest import mock

import baton

if baton.Window((1, 1), headless=True).path == "cpu":
    sys.exit(77)
os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"

import cupy
import jax
import numpy as np
import torch
from numba import cuda as numba_cuda
from numpy.testing import assert_array_equal
from support import Foreign, as_rgba, picture
from test_display import check_training_outlives_the_server
from torch.testing._internal.two_tensor import TwoTensor

SPIN_CYCLES = 300_000


class Frameworks(unittest.TestCase):
    def open(self, size=None, **options):
        window = baton.Window(size, headless=True, **options)
        self.addCleanup(window.close)
        return window

    def test_each_gives_exact_pixels_on_each_path(self):
        image = picture(201, 515)
        tensor = torch.from_numpy(image).cuda()
        kinds = (torch.float16, torch.bfloat16, torch.float32, torch.float64)
        arrays = [
            tensor,
            *(
                (tensor.double() / 255).to(kind).permute(2, 0, 1).contiguous()[None]
                for kind in kinds
            ),
            (tensor / 255).requires_grad_(),
            tensor.cpu().pin_memory(),
            Foreign(tensor),
            cupy.asarray(image[::-1].copy())[::-1],
            cupy.asarray(image) / 255,
            jax.numpy.asarray(image),
            jax.numpy.asarray(image).transpose(2, 0, 1) / 255,
        ]
        self.assertEqual(arrays[-1].devices().pop().platform, "gpu")
        for path in ("vulkan", "gl", "copy", "cpu"):
            window = self.open(path=path)
            for array in arrays:
                window.show(np.zeros((201, 515)))
                window.show(array)
                assert_array_equal(np.asarray(window.read()), as_rgba(image))

    def test_each_agrees_with_the_reference_for_every_type(self):
        def with_jax(array):
            with jax.enable_x64():
                return jax.numpy.asarray(array)[:, 1::2, 2::3]

        makers = [
            lambda array: torch.from_numpy(array).cuda()[:, 1::2, 2::3],
            lambda array: cupy.asarray(array[:, ::-1].copy())[:, ::-1][:, 1::2, 2::3],
            with_jax,
            lambda array: numba_cuda.to_device(array)[:, 1::2, 2::3],
        ]
        window, reference = self.open(), self.open(path="cpu")

        def check(array, on_host):
            for options in (
                {"range": "auto", "colormap": "turbo"},
                {"range": (-7, 90)},
                {"colormap": "labels"},
            ):
                reference.show(on_host, **options)
                window.show(np.zeros((2, 2))), window.show(array, **options)
                assert_array_equal(window.read(), reference.read())

        random = np.random.default_rng(0)
        for kind in ("?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8"):
            numbers = random.normal(0, 50, (5, 263, 773))
            if kind[0] == "f":
                numbers[:, 1, 2:9:3] = np.nan, np.inf, -np.inf
            array = (numbers if kind[0] == "f" else numbers.astype("i8") * 100_003).astype(kind)
            for index, make in enumerate(makers):
                with self.subTest(kind=kind, framework=index):
                    check(make(array), array[:, 1::2, 2::3])
        brains = torch.from_numpy(numbers).bfloat16()
        check(brains.cuda(), brains)
        check(jax.numpy.asarray(brains.float().numpy(), "bfloat16"), brains)

    def test_a_grids_images_are_each_read_on_their_own_stream(self):
        window, side, own = self.open(), torch.cuda.Stream(), numba_cuda.stream()
        tensors = torch.zeros((2, 5, 7), dtype=torch.uint8, device="cuda")
        lent = numba_cuda.as_cuda_array(tensors[1])
        lent.stream = own
        streams = [side, torch.cuda.ExternalStream(lent.__cuda_array_interface__["stream"])]
        for grey in range(1, 20):
            torch.cuda.synchronize()
            for index, stream in enumerate(streams):
                with torch.cuda.stream(stream):
                    torch.cuda._sleep((1 + (grey + index) % 2 * 30) * SPIN_CYCLES)
                    tensors[index].fill_(grey)
            with torch.cuda.stream(side):
                window.show([tensors[0], np.full((5, 7), grey, np.uint8), lent])
            self.assertEqual(np.asarray(window.read())[2, 3::9, 0].tolist(), [grey] * 3)

    def count_wrong_frames(self, count):
        """The producer is slow, on a side stream, and overwrites the tensor straight after show."""
        window = self.open()
        tensor = torch.zeros((256, 256), dtype=torch.uint8, device="cuda")
        torch.cuda.synchronize()
        wrong = 0
        with torch.cuda.stream(torch.cuda.Stream()):
            for i in range(count):
                torch.cuda._sleep(SPIN_CYCLES)
                tensor.fill_(1 + i % 250)
                window.show(tensor)
                tensor.fill_(0)
                wrong += (np.asarray(window.read())[..., 0] != 1 + i % 250).any()
        return wrong

    def test_no_frame_is_stale_or_torn(self):
        self.assertEqual(self.count_wrong_frames(10_000), 0)

    def test_that_test_fails_when_the_read_is_not_ordered(self):
        other = torch.cuda.Stream()
        ask = baton._arrays.from_torch
        with mock.patch(
            "baton._arrays.from_torch", lambda *a: ask(*a)._replace(stream=other.cuda_stream)
        ):
            self.assertGreater(self.count_wrong_frames(100), 50)

    def test_a_slow_function_is_between_the_render_and_the_effects(self):
        def with_torch(frame):
            colour, depth = torch.from_dlpack(frame.color), torch.from_dlpack(frame.depth)
            torch.cuda._sleep(SPIN_CYCLES)
            colour[..., 0] = depth.isinf()
            colour[..., 1] = frame.number % 2

        def with_cupy(frame):
            colour = (cupy.asarray if frame.number % 2 else cupy.from_dlpack)(frame.color)
            colour[..., 0] = cupy.isinf(cupy.from_dlpack(frame.depth))
            colour[..., 1] = frame.number % 2

        for path in ("vulkan", "gl", "copy"):
            window = self.open((640, 360), path=path)
            window.set_effects()
            for i in range(120):
                with (
                    torch.cuda.stream(torch.cuda.Stream() if i % 3 else None),
                    cupy.cuda.Stream(non_blocking=True),
                ):
                    window.render(with_torch if i % 4 < 2 else with_cupy, inputs=["depth"])
                    pixels = np.asarray(window.read())
                self.assertTrue((pixels[0, :, 0] == 255).all() and (pixels[-1, :, 0] == 0).all())
                self.assertTrue((pixels[..., 1] == 255 * (i % 2)).all())

    def test_a_graph_can_be_captured_while_a_view_draws(self):
        image, count = torch.ones((201, 515), device="cuda"), torch.zeros(1, device="cuda")
        count += 1
        for path in ("vulkan", "gl", "copy"):
            window, graph = self.open(path=path), torch.cuda.CUDAGraph()
            window.show(image[:9, :9])
            window.read()
            # So that the view is still waiting for the image when the capture begins.
            torch.cuda._sleep(1000 * SPIN_CYCLES)
            window.show(image)
            with torch.cuda.stream(torch.cuda.Stream()):
                graph.capture_begin()
                count += 1
                with self.assertRaisesRegex(ValueError, "being captured"):
                    window.show(image)
                while window.is_open and window.arrays_drawn < 2:
                    time.sleep(0.01)
                graph.capture_end()
            graph.replay()
            assert_array_equal(np.asarray(window.read()), np.full((201, 515, 4), 255))
        self.assertEqual(count.item(), 4)

    def test_colours_from_another_stream_are_waited_for(self):
        window = self.open((16, 16))
        positions = torch.zeros((1, 3), device="cuda")
        colours = torch.zeros((1, 3), dtype=torch.uint8, device="cuda")
        lent = cupy.from_dlpack(colours)
        side = torch.cuda.Stream()
        for grey in range(1, 20):
            torch.cuda.synchronize()
            with torch.cuda.stream(side):
                torch.cuda._sleep(100 * SPIN_CYCLES)
                colours.fill_(grey)
            with cupy.cuda.ExternalStream(side.cuda_stream):
                window.points(positions, lent, size=8)
            self.assertEqual(window.read()[8, 8, 0], grey)

    def test_a_function_may_use_a_stream_of_its_own(self):
        window, side = self.open((64, 64)), torch.cuda.Stream()
        window.set_effects()

        def paint(frame):
            with torch.cuda.stream(side):
                colour = torch.from_dlpack(frame.color)
                torch.cuda._sleep(SPIN_CYCLES)
                colour.fill_(frame.number % 2)

        for i in range(50):
            window.render(paint)
            self.assertTrue((np.asarray(window.read()) == 255 * (i % 2)).all())

    def test_a_compiled_function_may_show(self):
        window = self.open()

        @torch.compile(backend="eager")
        def step(image):
            window.show(image / 2)
            return image * window.is_open

        for grey in (0.4, 0.8):
            self.assertEqual(step(torch.full((5, 7), grey, device="cuda"))[0, 0], grey)
            self.assertEqual(window.read()[0, 0, 0], round(255 * grey / 2))

    def test_each_frameworks_name_for_a_gpu_is_taken(self):
        for device in (
            torch.device("cuda"),
            torch.device("cuda:0"),
            cupy.cuda.Device(0),
            jax.devices()[0],
        ):
            window = self.open(device=device)
            window.render()
            self.assertEqual(window.path, "vulkan")
        with self.assertRaisesRegex(RuntimeError, "no device cuda:99"):
            self.open(device="cuda:99")

    def test_a_tensor_with_no_memory_of_its_own_is_refused(self):
        """They are the host's, so that a mistake could not fault a kernel."""
        freed = torch.zeros((2, 5, 7))
        second = freed[1]
        freed.untyped_storage().resize_(0)
        wrapper = TwoTensor(torch.zeros((2, 5, 7)), torch.zeros((2, 5, 7)))
        window = self.open(path="cpu")
        for tensor in (second, wrapper[1]):
            with self.assertRaisesRegex(TypeError, f"{type(tensor).__name__} has no memory"):
                window.show(tensor)

    def test_training_outlives_its_x_server(self):
        image = '__import__("torch").full((4, 4), 0.2, device="cuda")'
        check_training_outlives_the_server(self, ["vulkan", "gl"], image)

    def test_a_lent_tensor_outlives_its_window(self):
        window = self.open((64, 64))
        kept = []
        window.render(lambda frame: kept.append(torch.from_dlpack(frame.color).fill_(2)))
        window.show(np.zeros((2, 2)))
        window.close()
        gc.collect()
        self.assertTrue(kept[0].add_(1).eq(3).all())

    def test_forked_loaders_work_beside_a_window(self):
        window = self.open()
        greys = torch.arange(8, dtype=torch.uint8)[:, None, None].expand(8, 5, 7)
        for batch in torch.utils.data.DataLoader(
            greys, num_workers=2, multiprocessing_context="fork"
        ):
            window.show(batch[0].cuda())
        self.assertEqual(window.read()[0, 0, 0], 7)

    def test_memory_and_fds_are_flat_as_the_size_changes(self):
        window = self.open((320, 180))
        source = torch.rand((700, 700, 3), device="cuda")
        sides = np.random.default_rng(0).integers(5, 700, (110_000, 2)).tolist()

        def show_and_measure(sizes):
            for height, width in sizes:
                window.show(source[:height, :width])
            window.read()
            resident = int(Path("/proc/self/statm").read_text().split()[1]) * 4096
            return resident, torch.cuda.mem_get_info()[0], len(os.listdir("/proc/self/fd"))

        before, after = show_and_measure(sides[:10_000]), show_and_measure(sides[10_000:])
        print(f"resident, free on the GPU, and fds: {before}, then {after}")
        self.assertLess(after[0] - before[0], 2 << 20)
        self.assertLessEqual(before[1] - after[1], 8 << 20)  # A staging buffer may yet double.
        self.assertEqual(after[2], before[2])
