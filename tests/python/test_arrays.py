"""NumPy's arrays, in a headless window."""

import gc
import os
import tempfile
import unittest
from pathlib import Path

import baton
import numpy as np
from numpy.testing import assert_array_equal
from support import Foreign, as_rgba, picture


class Show(unittest.TestCase):
    def setUp(self):
        self.window = baton.Window(headless=True)
        self.addCleanup(self.window.close)

    def check(self, array, expected, **options):
        self.window.show(np.zeros(expected.shape[:2]))  # So that the last picture cannot pass.
        self.window.show(array, **options)
        assert_array_equal(np.asarray(self.window.read()), as_rgba(expected))

    def test_every_layout_and_type_gives_exact_pixels(self):
        for channels in (1, 3, 4):
            image = picture(channels=channels)
            for array in (
                image,
                *((image / 255).astype(kind) for kind in ("f2", "f4", "f8", ">f4")),
            ):
                self.check(array, image)
                self.check(np.ascontiguousarray(array.transpose(2, 0, 1))[None], image)
        grey = picture(9, 6, 1)
        self.check(grey[..., 0], grey)
        self.check(grey[..., 0] > 99, (grey > 99) * np.uint8(255))

    def test_any_strides_will_do(self):
        image = picture(12, 14)
        for array in (
            image[::-1, ::2],
            image[..., ::-1],
            np.asfortranarray(image),
            np.broadcast_to(image[0], (6, 14, 3)),
        ):
            self.check(array, array)
        self.check(Foreign(image[1:, ::-2]), image[1:, ::-2])
        self.check(Foreign(image), image)
        records = np.zeros((5, 7), [("flag", "u1"), ("value", "f4")])
        records["value"] = picture(channels=1)[..., 0] / 255
        self.check(records["value"], picture(channels=1))

    def test_the_array_may_be_overwritten_at_once(self):
        image = picture()
        self.window.show(image)
        image[:] = 0
        assert_array_equal(np.asarray(self.window.read()), as_rgba(picture()))

    def test_a_shape_that_could_be_either_asks_for_the_layout(self):
        image = picture(3, 8, 4)
        with self.assertRaisesRegex(ValueError, r"\(3, 8, 4\).*layout="):
            self.window.show(image)
        self.check(image, image, layout="HWC")
        self.check(image, image.transpose(1, 2, 0), layout="CHW")

    def test_bad_input_is_named(self):
        for array, error, words in [
            (np.zeros(5), ValueError, r"\(5,\)"),
            (np.zeros((5, 6, 2)), ValueError, r"\(5, 6, 2\)"),
            (np.zeros((2, 5, 6, 7)), ValueError, r"\(2, 5, 6, 7\)"),
            (np.zeros((0, 5)), ValueError, "0 x 5"),
            (np.zeros((1, 20000)), ValueError, "20000"),
            (np.zeros((5, 6), str), TypeError, "str32"),
            (Foreign(np.zeros((5, 6), complex)), TypeError, "complex128"),
            ([[1]], TypeError, "list"),
        ]:
            with self.assertRaisesRegex(error, words):
                self.window.show(array)
        self.check(picture(), picture())

    def test_a_gpus_array_that_cuda_does_not_know_is_never_read(self):
        class Unreachable(Foreign):
            def __dlpack_device__(self):
                return 2, 0

            def __dlpack__(self, stream=None):
                return self.array.__dlpack__()

        with self.assertRaisesRegex(RuntimeError, "cannot reach"):
            self.window.show(Unreachable(np.zeros((5, 6))))
        with self.assertRaisesRegex(RuntimeError, "cannot reach"):
            self.window.points(Unreachable(np.zeros((5, 3))))
        self.check(picture(), picture())

    if os.name == "posix":

        def test_a_new_file_follows_the_umask_and_a_replaced_one_keeps_its_mode(self):
            self.addCleanup(os.umask, os.umask(0o027))
            self.window.show(picture())
            with tempfile.TemporaryDirectory() as folder:
                file = Path(folder, "frame.png")
                self.window.save(file)
                self.assertEqual(file.stat().st_mode & 0o777, 0o640)
                file.chmod(0o606)
                self.window.save(file)
                self.assertEqual(file.stat().st_mode & 0o777, 0o606)

    def test_a_frame_is_saved_and_goes_to_a_notebook(self):
        self.window.show(picture())
        with tempfile.TemporaryDirectory() as folder:
            self.window.save(Path(folder, "frame.png"))
            self.assertEqual(Path(folder, "frame.png").read_bytes(), self.window._repr_png_())
            with self.assertRaisesRegex(ValueError, "nowhere"):
                self.window.save(Path(folder, "nowhere", "frame.png"))
        self.assertEqual(self.window._repr_png_()[:4], b"\x89PNG")


class Render(unittest.TestCase):
    def setUp(self):
        self.window = baton.Window((64, 36), headless=True, path="cpu")
        self.window.set_effects()
        self.addCleanup(self.window.close)

    def test_a_function_changes_the_frame_with_its_depth(self):
        def mark_the_sky(frame):
            np.asarray(frame.color)[..., :3] = np.isinf(np.from_dlpack(frame.depth))[..., None]
            self.assertEqual((frame.width, frame.height, frame.depth.shape), (64, 36, (36, 64)))

        self.window.render(mark_the_sky, inputs=["depth"])
        pixels = np.asarray(self.window.read())
        self.assertTrue((pixels[0, :, :3] == 255).all() and (pixels[-1, :, :3] == 0).all())

    def test_an_exception_comes_out_and_the_next_frame_works(self):
        with self.assertRaisesRegex(ValueError, r'inputs=\["motion"\]'):
            self.window.render(lambda frame: frame.motion)
        with self.assertRaisesRegex(ValueError, "a pass cannot make that call"):
            self.window.render(lambda _: self.window.read())
        with self.assertRaisesRegex(ValueError, "normals"):
            self.window.render(print, inputs=["normals"])
        self.window.render(lambda frame: np.asarray(frame.color).fill(1))
        self.assertTrue((np.asarray(self.window.read()) == 255).all())

    def test_a_lent_array_outlives_its_window(self):
        kept = []

        def keep(frame):
            np.asarray(frame.color).fill(2)
            kept.extend(
                [
                    np.from_dlpack(frame.color),
                    np.asarray(frame.color),
                    frame.color.__dlpack__(max_version=(1, 0)),
                ]
            )
            self.window.close()

        self.window.render(keep)
        self.assertFalse(self.window.is_open)
        self.window.render(keep)
        gc.collect()
        self.assertEqual(len(kept), 3)
        self.assertTrue((kept[0] == 2).all() and (kept[1] == 2).all())
