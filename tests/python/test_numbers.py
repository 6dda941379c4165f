"""Ranges, colour maps, grids, and the forms that arrays come in."""

import array
import ctypes
import unittest
import warnings

import baton
import matplotlib
import numpy as np
import PIL.Image
from numpy.testing import assert_allclose, assert_array_equal
from support import as_rgba, picture

MAGENTA = [255, 0, 255]
INTEGERS = ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"]


class Headless(unittest.TestCase):
    def setUp(self):
        self.window = baton.Window(headless=True)
        self.addCleanup(self.window.close)

    def shown(self, given, *arguments, **options):
        self.window.show(given, *arguments, **options)
        return np.asarray(self.window.read())

    def greys(self, row, kind="f8", **options):
        return self.shown(np.array([row], kind), **options)[0, :, 0].tolist()


class Numbers(Headless):
    def test_each_type_has_its_default_range(self):
        self.assertEqual(self.greys([0, 13107, 65535], "u2"), [0, 51, 255])
        self.assertEqual(self.greys([10, 20, 60], "u1"), [10, 20, 60])
        for kind in INTEGERS[4:] + ["i1", "i2"]:
            self.assertEqual(self.greys([10, 20, 60], kind), [0, 51, 255])
            colour = picture() // 2
            assert_array_equal(self.shown(colour.astype(kind)), as_rgba(colour))

    def test_auto_takes_the_finite_extremes_of_any_type(self):
        for kind in INTEGERS:
            low, high = int(np.iinfo(kind).min), int(np.iinfo(kind).max)
            row = [high, low + (high - low) // 5, low]
            self.assertEqual(self.greys(row, kind, range="auto"), [255, 51, 0])
        for kind in ("f2", "f4", "f8"):
            self.assertEqual(
                self.greys([-3, -np.inf, 2, np.nan, -2], kind, range="auto")[::2], [0, 255, 51]
            )
        self.assertEqual(self.greys([1e15, 1e15 + 1, 1e15 + 5], range="auto"), [0, 51, 255])
        self.assertEqual(
            [self.greys([each] * 2, range="auto")[0] for each in (-7, 0, 1)], [0, 0, 255]
        )

    def test_a_range_may_be_reversed_and_leaves_alpha_alone(self):
        self.assertEqual(self.greys([-9, 10, 12, 20, 99], range=(10, 20)), [0, 0, 51, 255, 255])
        self.assertEqual(self.greys([10, 18], range=np.array([20, 10])), [255, 51])
        self.assertEqual(
            self.shown(np.array([[[10, 12, 20, 0.2]]]), "HWC", range=(10, 20)).tolist(),
            [[[0, 51, 255, 51]]],
        )

    def test_what_is_not_finite_has_its_own_colour(self):
        row = np.array([[np.nan, np.inf, -np.inf]])
        self.window.set_effects()
        for options in (
            {},
            {"linear": True},
            {"range": "auto", "colormap": "turbo"},
            {"colormap": "labels"},
        ):
            self.assertEqual(self.shown(row, **options)[0, :, :3].tolist(), [MAGENTA] * 3)
        self.assertEqual(
            self.shown(np.array([[[0, np.nan, 0]]]), "HWC")[0, 0, :3].tolist(), MAGENTA
        )

    def test_the_colour_maps_are_the_published_ones(self):
        ramp = np.linspace(0, 1, 1001)[None]
        for name in ("viridis", "turbo", "coolwarm"):
            published = matplotlib.colormaps[name](ramp) * 255
            assert_allclose(self.shown(ramp, colormap=name), published, atol=1, rtol=0)

    def test_coolwarm_is_centred_on_zero_under_auto(self):
        expected = matplotlib.colormaps["coolwarm"]([0.375, 0.5, 1.0]) * 255
        for row, colours in [([-1, 0, 4], expected), ([0], expected[1:2])]:
            shown = self.shown(np.array([row], float), range="auto", colormap="coolwarm")
            assert_allclose(shown[0], colours, atol=1, rtol=0)

    def test_each_label_has_one_colour_whatever_its_type(self):
        labels = np.arange(-100, 900)[None]
        colours = self.shown(labels, colormap="labels")
        self.assertEqual(len(np.unique(colours[0], axis=0)), 1000)
        self.assertEqual(colours[0, 100].tolist(), [0, 0, 0, 255])
        for kind in ("i2", "f4"):
            assert_array_equal(self.shown(labels.astype(kind), colormap="labels"), colours)
        self.assertNotEqual(*self.greys([2**62, 2**62 + 1], "u8", colormap="labels"))

    def test_clipping_is_warned_of_once_and_only_with_no_range(self):
        depth = np.array([[0.5, 3, 12.5, 0.5]])
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            self.shown(depth, range=(0, 1)), self.shown(depth, linear=True)
            self.shown(np.array([[0.5, 3, 1.001, -0.001]]))
            self.assertEqual(caught, [])
            self.shown({"depth": depth}), self.shown(-depth)
        self.assertEqual(len(caught), 1)
        self.assertRegex(str(caught[0].message), "depth: .* from 0.5 to 12.5.*50%.*range=")

    def test_points_and_meshes_take_the_same_arguments(self):
        def middle():
            return np.asarray(self.window.read())[360, 640, :3]

        places, heights = (
            np.array([[0.0, 0, 0], [0, 1, 0], [0, -1, 0]]),
            np.int16([[-10], [-30], [50]]),
        )
        for options, share in [({}, 0.25), ({"range": (-20, 0)}, 0.5)]:
            self.window.points(places, heights, size=9, colormap="viridis", **options)
            assert_allclose(
                middle(), np.array(matplotlib.colormaps["viridis"](share)[:3]) * 255, atol=1
            )
        corners = np.array([[-1.0, -1, 0], [1, -1, 0], [0, 1, 0]])
        self.window.mesh(
            corners, np.array([[0, 1, 2]]), np.full((3, 1), 9.0), range=(0, 9), colormap="turbo"
        )
        self.assertTrue(middle()[0] > 60 and middle()[1] < 20)
        with self.assertRaisesRegex(ValueError, "needs colours"):
            self.window.points(places, range="auto")

    def test_bad_options_are_named(self):
        grey = np.zeros((5, 7))
        for given, options, words in [
            (grey, {"range": (0, 0)}, "differ"),
            (grey, {"range": "01"}, "'01'"),
            (grey, {"range": 5}, "not 5"),
            (grey, {"range": (0, np.inf)}, "finite"),
            (grey, {"colormap": "jet"}, "jet.*viridis"),
            (grey, {"colormap": "turbo", "linear": True}, "linear"),
            (picture(), {"colormap": "turbo"}, "one channel"),
            ([picture()], {"colormap": "turbo"}, "one channel"),
            ({"a": grey}, {"range": {"b": "auto"}}, "'b'.*'a'"),
            ([], {}, "no image"),
            (np.zeros((0, 5, 7, 3)), {}, "has none"),
            (np.zeros((48, 64, 5)), {}, "NHW"),
            (np.zeros((5000, 5, 5)), {}, "4096"),
            ([np.zeros((3000, 5, 5))] * 2, {}, "4096"),
        ]:
            with self.assertRaisesRegex(ValueError, words):
                self.window.show(given, **options)
        assert_array_equal(self.shown(picture()), as_rgba(picture()))


class Grids(Headless):
    def cells(self, frame, height=5, width=7):
        return [
            frame[y : y + height, x : x + width]
            for y in range(0, frame.shape[0], height + 2)
            for x in range(0, frame.shape[1], width + 2)
        ]

    def test_a_batch_a_list_and_a_dict_give_exact_cells(self):
        for count, shape in [(1, (5, 7)), (3, (5, 25)), (4, (12, 16)), (10, (19, 34))]:
            batch = picture(5 * count).reshape(count, 5, 7, 3)
            for given in (
                batch,
                batch.transpose(0, 3, 1, 2),
                list(batch),
                dict(enumerate(batch)),
                (batch[:1], *batch[1:]),
                [batch[::-1].copy()[::-1]],
            ):
                frame = self.shown(given)
                self.assertEqual(frame.shape[:2], shape)
                assert_array_equal(self.cells(frame)[:count], list(map(as_rgba, batch)))

    def test_greys_need_no_channel_and_each_has_its_own_extremes(self):
        ramp = np.arange(35.0).reshape(5, 7)
        for count, layout in [(2, None), (3, "NHW")]:
            batch = np.stack([ramp * 10**i - i for i in range(count)])
            for cell in self.cells(self.shown(batch, layout, range="auto")):
                assert_allclose(cell[..., 0], ramp * 7.5, atol=0.5)

    def test_images_of_different_sizes_are_each_fitted(self):
        small, large = picture(5, 5), picture(10, 20)
        first, second = self.cells(self.shown([small, large]), 10, 20)
        assert_array_equal(second, as_rgba(large))
        assert_array_equal(first[:, 5:15], as_rgba(small.repeat(2, 0).repeat(2, 1)))
        self.assertFalse(first[:, :5, :3].any())

    def test_options_go_by_caption_and_a_colour_map_passes_colours_by(self):
        grey, colour = np.full((5, 7), 0.2), picture()
        given = {"a": grey, "b": colour, "c": grey}
        a, b, c = self.cells(self.shown(given, range={"c": (0, 0.2)}, colormap="viridis"))
        assert_array_equal(b, as_rgba(colour))
        self.assertEqual(
            (a[0, 0, :3].tolist(), c[0, 0, :3].tolist()), ([65, 68, 135], [253, 231, 37])
        )
        a, _, c = self.cells(self.shown(given, colormap={"c": "viridis"}))
        self.assertEqual((a[0, 0, 0], c[0, 0, 0]), (51, 65))


class Forms(Headless):
    def test_pillows_images_in_any_mode(self):
        colour = PIL.Image.fromarray(picture())
        for mode in ("RGB", "RGBA", "L", "1", "P", "LA", "CMYK", "YCbCr"):
            image = colour.convert(mode)
            assert_array_equal(self.shown(image), np.asarray(image.convert("RGBA")))
        deep = picture(channels=1)
        for mode, kind in [("I;16", "<u2"), ("I;16B", ">u2")]:
            image = PIL.Image.frombytes(
                mode, (7, 5), (deep.astype(int) * 256 + 128).astype(kind).tobytes()
            )
            assert_allclose(self.shown(image), as_rgba(deep), atol=1, rtol=0)

    def test_buffers_and_what_was_read(self):
        image = picture()
        self.window.show(image)
        assert_array_equal(self.shown(self.window.read()), as_rgba(image))
        assert_array_equal(self.shown(memoryview(image[:, ::-1])), as_rgba(image[:, ::-1]))
        floats = memoryview(array.array("f", [0, 0.2])).cast("B").cast("f", (1, 2))
        for given in (
            floats,
            (ctypes.c_double * 2 * 1)((0, 0.2)),
            (ctypes.c_float.__ctype_be__ * 2 * 1)((0, 0.2)),
        ):
            self.assertEqual(self.shown(given)[0, :, 0].tolist(), [0, 51])

    def test_the_array_protocols(self):
        image = picture()[::-1]
        for name, value in [
            ("__array__", lambda _: image),
            ("__array_interface__", image.__array_interface__),
        ]:
            assert_array_equal(self.shown(type("Held", (), {name: value})()), as_rgba(image))
        lost = type("Held", (), {"__cuda_array_interface__": image.__array_interface__})()
        with self.assertRaisesRegex(RuntimeError, "cannot reach"):
            self.window.show(lost)

    def test_a_frames_image_offers_cudas_interface_only_on_a_gpu(self):
        def show_through_it(frame):
            self.assertEqual(hasattr(frame.color, "__cuda_array_interface__"), scene.path != "cpu")
            name = "__array_interface__" if scene.path == "cpu" else "__cuda_array_interface__"
            self.window.show(type("Held", (), {name: getattr(frame.depth, name)})(), range="auto")

        with baton.Window((16, 9), headless=True) as scene:
            scene.render(show_through_it, inputs=["depth"])
        pixels = np.asarray(self.window.read())
        self.assertEqual(pixels[0, 0, :3].tolist(), MAGENTA)
        self.assertLess(pixels[-1, 8, 0], 20)

    def test_a_misspelt_attribute_raises(self):
        with self.assertRaisesRegex(AttributeError, "txet"):
            self.window.txet = "loss"
        with self.assertRaisesRegex(AttributeError, "colour"):
            self.window.render(lambda frame: setattr(frame, "colour", 0))
