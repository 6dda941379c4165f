"""A real window on an X display, while Python is busy."""

import time
import unittest
from unittest import mock

import baton
import numpy as np
from support import middle_of, move_pointer, until, xdotool

VERIFY = 16  # A flag of <baton/view.h> that Python has no name for.


class Window(unittest.TestCase):
    def setUp(self):
        self.window = baton.Window((200, 100), title="under test")
        self.addCleanup(self.window.close)
        self.id = xdotool("search", "--sync", "--onlyvisible", "--name", "under test")

    def shows(self, width, height, rgb):
        return middle_of(self.id) == (width, height, rgb)

    def test_an_image_appears_and_follows_a_resize_with_no_further_call(self):
        self.window.show(np.full((5, 7, 3), [10, 120, 250], np.uint8))
        until(lambda: self.shows(200, 100, (10, 120, 250)))
        xdotool("windowsize", self.id, 301, 177)
        until(lambda: self.shows(301, 177, (10, 120, 250)))

    def test_so_does_a_frame_from_a_function(self):
        calls = []

        def paint(frame):
            calls.append(frame.number)
            np.asarray(frame.color)[:] = [1, 0, 1, 1]

        self.window.set_effects()
        self.window.render(paint)
        until(lambda: self.shows(200, 100, (255, 0, 255)))
        xdotool("windowsize", self.id, 301, 177)
        until(lambda: self.shows(301, 177, (255, 0, 255)))
        self.window.render(paint)
        self.assertEqual((calls, self.window.read().shape), ([0, 1], (177, 301, 4)))

    def test_the_hud_is_not_in_what_is_read(self):
        self.window.show(np.ones((1, 2)))
        xdotool("windowsize", self.id, 640, 320)  # The panel then covers the middle.
        until(lambda: self.shows(640, 320, (255, 255, 255)))
        xdotool("windowfocus", "--sync", self.id, "key", "h")
        until(lambda: "h" in self.window.keys)
        self.window.show(np.ones((1, 2)))
        until(lambda: not self.shows(640, 320, (255, 255, 255)))
        self.assertTrue((np.asarray(self.window.read()) == 255).all())
        until(lambda: not self.window.keys)

    def test_a_key_changes_the_effects_in_a_loop_that_sets_the_camera(self):
        def grey():
            for _ in range(2):
                self.window.camera = self.window.camera
                self.window.render(lambda frame: np.asarray(frame.color).fill(1))
            return self.window.read()[50, 100, 0]

        self.window.set_effects()
        self.assertEqual(grey(), 255)
        xdotool("windowfocus", "--sync", self.id, "key", "k", "l", "c", "t")
        until(lambda: "t" in self.window.keys)
        self.assertEqual(grey(), 240)  # The neutral curve's.

    def test_a_repaint_is_not_a_stale_frame(self):
        self.window.close()
        with mock.patch("baton._window.HUD", VERIFY):
            self.window = baton.Window((200, 100), title="verified", hud=True)
        self.addCleanup(self.window.close)
        self.id = xdotool("search", "--sync", "--onlyvisible", "--name", "verified")
        self.window.set_effects()
        self.window.render(lambda frame: np.asarray(frame.color)[..., :3].fill(1))
        xdotool("windowsize", self.id, 301, 177)
        # It repaints only while its caller is away.
        until(lambda: time.sleep(0.5) or self.window.read().shape == (177, 301, 4))
        self.assertEqual(self.window.read()[88, 100, 0], 255)

    def test_the_mouse_is_read_and_turns_the_camera(self):
        yaw = self.window.camera.yaw
        move_pointer(self.id, 20, 30, "mousedown", 1)
        move_pointer(self.id, 70, 30)
        until(lambda: self.window.mouse == (70, 30, True, False, False))
        xdotool("mouseup", 1)
        self.assertAlmostEqual(self.window.camera.yaw, yaw - np.pi / 2, 5)

    def test_the_user_may_close_it_in_mid_training(self):
        self.window.show(np.full((2, 2), 0.2))
        xdotool("windowfocus", "--sync", self.id, "key", "Escape")
        self.window.wait()
        self.window.show(np.zeros((2, 2)))
        self.window.render(self.fail)
        self.assertEqual(self.window.read()[50, 100, 0], 51)
