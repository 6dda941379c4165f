"""Points and meshes from NumPy, on lavapipe, whose buffers hold at most 128 MiB."""

import unittest

import baton
import numpy as np


class Geometry(unittest.TestCase):
    def setUp(self):
        self.window = baton.Window((64, 36), headless=True)
        self.window.set_effects()
        self.addCleanup(self.window.close)

    def test_the_cameras_matrices_put_a_point_where_it_is_drawn(self):
        point = np.array([[0.7, 0.4, -0.3]])
        self.window.camera = baton.Camera(yaw=1, pitch=-0.4, distance=4, target=(0.1, 0, 0))
        self.window.points(point, np.array([[1.0, 0, 0]]), size=1)
        camera = self.window.camera
        x, y, _, w = np.array(camera.projection) @ camera.world_to_camera @ [*point[0], 1]
        red = np.argwhere(np.asarray(self.window.read())[..., 0] == 255)
        self.assertEqual(red.tolist(), [[int(18 - 18 * y / w), int(32 + 32 * x / w)]])

    def test_a_mesh_that_is_square_on_has_its_colour(self):
        vertices = np.array([[-1, -1, 0], [1, -1, 0], [0, 1, 0]], np.float16)
        self.window.camera = baton.Camera(0, 0, 4)
        self.window.mesh(vertices, np.array([[0, 1, 2], [0, 1, 9]]), np.full((3, 1), 0.4))
        self.assertEqual(np.asarray(self.window.read())[18, 32].tolist(), [102, 102, 102, 255])
        with self.assertRaisesRegex(TypeError, "faces.*float64"):
            self.window.mesh(vertices, np.zeros((1, 3)))
        with self.assertRaisesRegex(ValueError, "3 x 1"):
            self.window.points(vertices[:, :1])
        self.window.points(np.zeros((0, 3)))
        self.assertLess(np.asarray(self.window.read())[..., :3].max(), 30)

    def test_too_many_points_are_refused_once_and_the_window_goes_on(self):
        self.window.points(np.zeros((9_000_000, 3), np.float16))
        with self.assertRaisesRegex(RuntimeError, "MiB"):
            self.window.read()
        self.window.points(np.zeros((1, 3)), np.ones((1, 3)), size=8)
        self.assertEqual(self.window.read()[18, 32, 0], 255)

    def test_room_to_grow_is_no_reason_to_refuse(self):
        for count in (6_000_000, 6_300_000):
            self.window.points(np.full((count, 3), np.nan, np.float16))
            self.assertEqual(self.window.read().shape, (36, 64, 4))

    def test_far_points_keep_their_digits_after_many_that_are_not_finite(self):
        points = np.random.default_rng(1).random((9000, 3))
        points[:8000] = np.nan

        def lit(offset):
            with baton.Window((64, 64), headless=True) as window:
                window.points(points + offset, np.ones_like(points))
                return np.asarray(window.read())[..., 0] == 255

        near, far = lit(0), lit(5e8)
        self.assertGreater(near.sum(), 300)
        self.assertLess((near != far).sum(), 10)
