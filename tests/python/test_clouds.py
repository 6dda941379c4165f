"""Framing, cameras, several shapes, and the forms that geometry comes in."""

import itertools
import time
import unittest

import baton
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from support import IS_ON_STAND_IN, move_pointer, until, xdotool

PATHS = ["vulkan", "gl"] if IS_ON_STAND_IN else ["cpu"]
CLOUD = np.random.default_rng(1).uniform(0, (4, 1, 4), (30000, 3))
SQUARE = np.float32([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]])
FACES = np.array([[0, 1, 2], [0, 2, 3]])
RED, GREEN, BLUE = np.eye(3)[:, None]


def pixels_of(window):
    return np.array(window.read())[..., :3]


def is_lit(pixels):
    return (pixels != [18, 20, 25]).any(axis=-1)


def project(camera, point):
    seen = np.linalg.inv(camera.camera_to_world) @ [*point, 1]
    return (np.array(camera.intrinsics) @ seen[:3] / seen[2])[:2]


class Scenes(unittest.TestCase):
    def open(self, **options):
        window = baton.Window((160, 120), **{"headless": True, **options})
        self.addCleanup(window.close)
        return window

    def drawn(self, call, *arguments, **options):
        with self.open() as window:
            getattr(window, call)(*arguments, **options)
            return pixels_of(window)


class Framing(Scenes):
    def test_strays_do_not_shrink_the_bulk(self):
        clean = is_lit(self.drawn("points", CLOUD)).sum()
        for cloud in (np.vstack([CLOUD, [[1000, 0, 0]]]), np.vstack([CLOUD[:600] * 300, CLOUD])):
            assert_allclose(is_lit(self.drawn("points", cloud)).sum(), clean, rtol=0.1)
        self.assertGreater(clean, 3000)

    def test_a_scan_of_any_height_is_framed_whole_whatever_its_first_row(self):
        for height in (377, 480, 610):
            scan = np.dstack(np.meshgrid(np.linspace(0, 4, 640), np.linspace(0, 1, height)))
            scan[0, 0] = 1e6
            window = self.open()
            window.points(scan)
            assert_allclose(window.camera.target, (2, 0.5, 0), atol=0.1)

    def test_a_later_shape_is_framed_whenever_the_first_was_taken(self):
        cameras = []
        for waits in (False, True):
            window = self.open()
            window.points(CLOUD, name="cloud")
            if waits:
                window.read()
            window.lines([(-0.3, 0, -0.3), (4.3, 1, 4.3)], name="box")
            cameras.append(window.camera)
        self.assertEqual(*cameras)

    def test_the_intrinsics_are_of_the_frame_to_come(self):
        window = baton.Window(headless=True)
        self.addCleanup(window.close)
        window.look_at((0, 0, 4), (0, 0, 0))
        window.show(np.zeros((50, 60))), window.read()
        window.points(SQUARE)
        self.assertEqual([row[2] for row in window.camera.intrinsics], [640, 360, 1])

    def test_only_what_is_drawn_is_framed(self):
        vertices = np.vstack([SQUARE, [[1e4, 0, 0], [2, 2, 2], [np.nan] * 3]]).astype("f4")
        faces = np.vstack([FACES, [[4, 5, 6]]])
        assert_array_equal(self.drawn("mesh", vertices, faces), self.drawn("mesh", SQUARE, FACES))
        assert_array_equal(
            self.drawn("lines", vertices, [0, 2, 4, 6]), self.drawn("lines", SQUARE[::2])
        )

    def test_precision_does_not_depend_on_the_first_row(self):
        near = is_lit(self.drawn("points", CLOUD[:3000]))
        for kind, scale in [("f8", 1), ("i8", 10**6), ("u4", 800)]:
            far = np.vstack([[[0, 0, 0]], (CLOUD[:3000] + 5e6) * scale]).astype(kind)
            with self.open() as window, self.open() as reference:
                reference.points(CLOUD[:3000]), window.points(far)
                camera = reference.camera
                window.camera = camera._replace(
                    distance=camera.distance * scale, target=(np.array(camera.target) + 5e6) * scale
                )
                self.assertLess((is_lit(pixels_of(window)) != near).sum(), near.sum() / 20)

    def test_the_camera_waits_for_its_framing_and_none_frames_again(self):
        window = self.open()
        window.points(CLOUD + 100)
        window.camera = window.camera._replace(yaw=1)
        assert_allclose(window.camera.target, (102, 100.5, 102), atol=0.1)
        self.assertGreater(is_lit(pixels_of(window)).sum(), 3000)
        window.points(CLOUD)
        self.assertGreater(window.camera.target[0], 100)
        window.camera = None
        assert_array_equal(pixels_of(window), self.drawn("points", CLOUD))


class Cameras(Scenes):
    def test_a_point_projected_by_hand_is_where_it_is_drawn(self):
        points = np.random.default_rng(2).uniform(-0.6, 0.6, (4, 3))
        for path, axis, sign in itertools.product(PATHS, range(3), "+-"):
            with (
                self.subTest(path=path, axis=axis, sign=sign),
                self.open(path=path, up=sign + "xyz"[axis], fov=50) as window,
            ):
                window.look_at(np.array([2, 1.5, -2.5]), [0.1, 0, 0])
                camera = window.camera
                pose = np.array(camera.camera_to_world)
                assert_allclose(
                    [*pose[:3, 3], np.linalg.det(pose), pose[axis, 0]],
                    [2, 1.5, -2.5, 1, 0],
                    atol=1e-6,
                )
                self.assertLess(pose[axis, 1] * int(sign + "1"), 0)
                assert_allclose(camera.intrinsics[1][1], 60 / np.tan(np.radians(25)))
                for point in points:
                    window.points(point[None], RED, size=1)
                    (drawn,) = np.argwhere(is_lit(pixels_of(window)))
                    assert_allclose(drawn[::-1] + 0.5, project(camera, point), atol=0.5, rtol=0)

    def test_it_may_look_straight_down_and_bad_ones_are_named(self):
        window = self.open(up="z")
        window.look_at((0, 0, 5), np.zeros(3))
        assert_allclose(
            np.array(window.camera.camera_to_world)[:3, :3], np.diag([1, -1, -1]), atol=1e-6
        )
        for call, words in [
            (lambda: window.look_at((1, 2, 3), (1, 2, 3)), "apart"),
            (lambda: window.look_at((1, 2), (0, 0, 0)), "eye must be three"),
            (lambda: self.open(up="w"), "axis.*-z"),
            (lambda: self.open(fov=180), "170"),
        ]:
            with self.assertRaisesRegex(ValueError, words):
                call()


class Shapes(Scenes):
    def test_they_share_the_depth_buffer_and_can_be_removed(self):
        def colours_seen():
            pixels = pixels_of(window)
            return [pixels[y, x].argmax() if is_lit(pixels[y, x]) else None for x, y in places]

        for path in PATHS + ["cpu"] * IS_ON_STAND_IN:
            window = self.open(path=path)
            window.look_at((0.5, 0.5, 4), (0.5, 0.5, 0))
            dots = np.array([[0.25, 0.75, 0.1], [0.75, 0.75, -0.1], [1.5, 0.75, -1]])
            ends = np.array([[0.1, 0.25, 0.2], [0.9, 0.25, -0.2]])
            on_line = [ends[0] * (1 - share) + ends[1] * share for share in (0.25, 0.75)]
            places = [project(window.camera, point).astype(int) for point in [*dots, *on_line]]
            (
                window.mesh(SQUARE * 0.1 - 9, FACES, name="far"),
                window.mesh(SQUARE, FACES, RED, name="wall"),
            )
            window.points(dots, GREEN, 3, name="dots"), window.lines(ends, None, BLUE, "line")
            self.assertEqual(colours_seen(), [1, 0, 1, 2, 0])
            window.points(np.repeat(dots - [0, 0, 0.2], 999, 0), GREEN, 3, name="dots")
            self.assertEqual(colours_seen()[:2] + colours_seen()[3:], [0, 0, 2, 0])
            (
                window.points(dots, GREEN, 3, name="dots"),
                window.remove("wall"),
                window.remove("never"),
            )
            self.assertEqual(colours_seen(), [1, 1, 1, 2, 2])
            for name in ("dots", "line", "far"):
                window.remove(name)
            window.render()
            self.assertFalse(is_lit(pixels_of(window)).any())

    def test_lines_are_whole_and_of_their_width_even_from_behind_the_eye(self):
        for path in PATHS:
            window = self.open(path=path)
            window.look_at((0, 0, 4), (0, 0, 0))
            window.lines([(-1e3, 0, 0), (1e3, 0, 0)], colors=np.vstack([RED, BLUE]), width=4)
            lit = is_lit(pixels_of(window))
            self.assertEqual((lit[58:62].all(), lit.sum()), (True, 4 * 160))
            assert_allclose(pixels_of(window)[60, 80], (188, 0, 188), atol=1)
            window.lines([(0, -1, 9), (0, -1, -1e4)], width=2)
            lit = is_lit(pixels_of(window))
            self.assertEqual((lit[60:, 79:81].all(), lit.sum()), (True, 2 * 60))

    def test_a_line_with_a_bad_index_is_left_out(self):
        bad = np.array([0, 2, 0, 4, 1, -1, 1, 1 << 28, 1 << 32, 1, 3, 2**31 - 1])
        for path in PATHS:
            with self.open(path=path) as window:
                window.lines(SQUARE, bad)
                assert_array_equal(
                    is_lit(pixels_of(window)), is_lit(self.drawn("lines", SQUARE[::2]))
                )

    def test_a_shape_that_is_refused_leaves_the_others_and_there_is_a_limit(self):
        window = self.open()
        window.mesh(SQUARE, FACES)
        alone = pixels_of(window)
        window.points(np.full((9_000_000, 3), np.nan, np.float16), name="huge")
        self.assertRaisesRegex(RuntimeError, "MiB", window.read)
        window.render()
        assert_array_equal(pixels_of(window), alone)
        for i in range(100):
            window.points(SQUARE, name=str(i)), window.remove(str(i - 50))
        with self.assertRaisesRegex(ValueError, "at most 64"):
            for i in range(20):
                window.points(SQUARE, name=f"more {i}")

    def test_removing_a_shape_leaves_an_image_in_sight(self):
        window = self.open()
        window.points(SQUARE), window.show(np.full((3, 4), 0.2)), window.remove()
        self.assertTrue((pixels_of(window) == 51).all())


class Forms(Scenes):
    def test_positions_and_colours(self):
        places = np.random.default_rng(3).integers(0, 100, (6, 7, 2))
        flat, greys = (
            np.pad(places.reshape(-1, 2), [(0, 0), (0, 1)]).astype("f4"),
            np.linspace(0, 1, 42),
        )
        expected = self.drawn("points", flat, greys, 1)
        for positions, colours in [
            (flat[:, :2], greys[:, None]),
            (np.pad(flat, [(0, 0), (0, 1)], constant_values=np.nan), greys.tolist()),
            (flat.reshape(6, 7, 3), greys.reshape(6, 7)),
            (np.asfortranarray(flat.reshape(6, 7, 3)), greys.reshape(6, 7, 1).repeat(3, 2)),
            (places.astype("u1"), greys),
            (flat.astype("i2").flatten(), greys),
        ]:
            assert_array_equal(self.drawn("points", positions, colours, 1), expected)

    def test_one_colour_for_all(self):
        for colour in (
            (1, 0.2, 0),
            [255, 51, 0],
            tuple(np.uint8([255, 51, 0])),
            np.uint8([255, 51, 0, 9]),
            np.array([[1, 0.2, 0]]),
        ):
            pixels = self.drawn("points", CLOUD[:9], colour)
            self.assertEqual(np.unique(pixels[is_lit(pixels)], axis=0).tolist(), [[255, 51, 0]])
        self.assertEqual(self.drawn("points", [[0, 0, 0]], (0, 1, 0))[60, 80].tolist(), [0, 255, 0])
        with self.assertRaisesRegex(ValueError, r"could be one colour.*\(1, 3\) or \(3, 1\)"):
            self.drawn("points", SQUARE[:3], (1, 0, 0))

    def test_an_array_with_no_numbers_in_its_rows_is_refused(self):
        for arrays in ([np.zeros((9, 3, 0))], [np.zeros((9, 3)), np.zeros((9, 3, 0))]):
            with self.assertRaisesRegex(ValueError, r"\(9, 3, 0\)"):
                self.drawn("points", *arrays)

    def test_indices(self):
        expected = self.drawn("mesh", SQUARE, FACES)
        for faces in (
            FACES.astype("u2").flatten(),
            FACES.astype("i2"),
            FACES.tolist(),
            np.repeat(FACES, 2)[::2],
        ):
            assert_array_equal(self.drawn("mesh", SQUARE, faces), expected)
        for faces, words in [
            ([0, 1, 2, 3], "rows of 3"),
            ([[0, 1, 2], [0]], "one length"),
            (np.zeros((2, 4), int), "2 x 4"),
        ]:
            with self.assertRaisesRegex(ValueError, words):
                self.drawn("mesh", SQUARE, faces)


class User(Scenes):
    def setUp(self):
        title = f"clouds {time.monotonic_ns()}"
        self.window = self.open(headless=False, title=title)
        self.id = xdotool("search", "--sync", "--onlyvisible", "--name", title)
        xdotool("windowfocus", "--sync", self.id)

    def point(self, x, y, *then):
        move_pointer(self.id, int(x), int(y), *then)

    def test_a_double_click_orbits_about_what_is_there_and_a_key_frames_again(self):
        window = self.window
        window.mesh(SQUARE, FACES, name="wall"), window.points([[0.2, 0.8, 0.5]], name="dot")
        window.lines([[0, 0, 0.5], [1, 0, 0.5]], name="line")
        framed = window.camera
        for target in [(0.2, 0.8, 0.5), (0.8, 0.6, 0), (0.7, 0, 0.5)]:
            window.read()  # A slow frame between the clicks would part them.
            self.point(*project(framed, target), "click", "--repeat", 2, "--delay", 1, 1)
            until(lambda framed=framed: window.camera.target != framed.target)
            assert_allclose(window.camera.target, target, atol=0.03)
            assert_allclose(window.camera.eye, framed.eye, atol=1e-5)
            xdotool("key", "0")
            until(lambda framed=framed: window.camera.target == framed.target)
            framed = window.camera

    def test_zooming_an_image_leaves_the_scenes_camera_alone(self):
        window = self.window
        window.points(CLOUD)
        before = pixels_of(window)
        window.show(np.zeros((3, 4))), window.read()
        self.point(80, 60, "click", "--repeat", 9, "--delay", 1, 4, "key", "z")
        until(lambda: "z" in window.keys)
        window.points(CLOUD)
        assert_array_equal(pixels_of(window), before)

    def test_with_images_alone_the_camera_is_free(self):
        window = self.window
        window.show(np.zeros((2, 2))), window.read()
        start = window.camera
        self.point(80, 100, "click", "--repeat", 15, "--delay", 1, 4, "mousedown", 1)
        self.point(80, 20, "mouseup", 1, "mousedown", 2)
        self.point(100, 20, "mouseup", 2)
        until(lambda: window.camera.target != start.target)
        self.assertTrue(window.camera.distance < 4 and window.camera.pitch < -0.5)
        xdotool("key", "0")
        until(lambda: window.camera == start)
