"""Zoom, values, controls and events, in a real window."""

import time
import unittest

import baton
import numpy as np
from numpy.testing import assert_array_equal
from support import move_pointer, screenshot, until, xdotool

WIDTH, HEIGHT = 640, 320
ROW_LEFT, ROW_WIDTH, ROW_TOP, ROW_HEIGHT = 434, 196, 10, 20  # Of the controls.


class Looking(unittest.TestCase):
    def open(self, **options):
        title = f"looking {time.monotonic_ns()}"
        self.window = baton.Window((WIDTH, HEIGHT), title=title, **options)
        self.addCleanup(self.window.close)
        self.id = xdotool("search", "--sync", "--onlyvisible", "--name", title)
        xdotool("windowfocus", "--sync", self.id)
        return self.window

    def point(self, x, y, *then):
        move_pointer(self.id, x, y, *then)

    def drag(self, start, end):
        self.point(*start, "mousedown", 1)
        self.point(*end, "mouseup", 1)

    def settle(self):
        """Returns what had come before a key that is pressed last."""
        xdotool("key", "F12")
        events = []
        until(lambda: events.extend(self.window.events()) or (events and events[-1].name == "f12"))
        time.sleep(0.1)
        return events[:-1]

    def show_places(self, count=1):
        """Each pixel has its own x in red, and its y in green."""
        ys, xs = np.mgrid[: HEIGHT // 4, : WIDTH // 4].astype(np.uint8)
        self.window.show([np.dstack([xs, ys, xs * 0])] * count)
        return np.array(self.window.read())

    def await_place(self, x, y, place):
        until(lambda: screenshot(self.id)[y, x, :2].tolist() == place)

    def test_the_wheel_zooms_about_the_pointer_a_drag_pans_and_a_key_fits(self):
        window = self.open()
        fitted = self.show_places()
        self.point(162, 82, "click", "--repeat", 4, "--delay", 1, 4)
        self.await_place(2, 2, [20, 10])
        self.assertEqual(window.pixel, (40, 20))
        assert_array_equal(window.read(), fitted)

        self.drag((162, 82), (82, 42))
        self.await_place(2, 2, [30, 15])
        window.show(np.full((2, 4, 3), 0.2))
        self.await_place(2, 2, [51, 51])
        assert_array_equal(self.show_places(), fitted)
        self.await_place(2, 2, [30, 15])
        xdotool("key", "0")
        self.await_place(2, 2, [0, 0])

    def test_a_grids_cells_move_together(self):
        window = self.open()
        self.show_places(4)
        self.point(321 + 160, 161 + 80, "click", "--repeat", 4, "--delay", 1, 4)
        for x, y in [(0, 0), (321, 0), (0, 161)]:
            self.await_place(x, y, [40, 20])
        self.assertEqual(window.pixel, (80, 40))
        self.assertEqual({event.image for event in self.settle()}, {3})
        self.point(320, 80)
        until(lambda: window.pixel is None)

    def test_the_pointer_shows_a_pixels_values_as_they_were_given(self):
        def label(given, **options):
            window.show(np.array([[given, 0]], type(given)), **options), window.read()
            time.sleep(0.2)
            return screenshot(self.id)[110:134, 110:400]

        def written(text):
            """The ink of a caption, which is in the same font."""
            window.show({text: np.zeros((1, 2))}), window.read()
            time.sleep(0.2)
            return ink(screenshot(self.id)[-20:])

        def ink(pixels):
            ys, xs = np.nonzero(pixels[..., 0] > 100)
            return (pixels[ys.min() : ys.max() + 1, xs.min() : xs.max() + 1, 0] > 100).tolist()

        window = self.open()
        self.point(100, 100)
        until(lambda: window.mouse[:2] == (100, 100))
        for value, text in [
            (np.float32(-1234.567), "-1234.567"),
            (np.int64(-(2**62) - 1), "-4611686018427387905"),
        ]:
            self.assertEqual(ink(label(value, range=(0, 1))), written(f"x 0, y 0: {text}"))
        self.assertEqual(window.pixel, (0, 0))
        self.point(WIDTH + 20, HEIGHT + 20)
        until(lambda: window.pixel is None)

    def test_the_window_tells_of_clipping_and_its_key_changes_nothing_that_is_read(self):
        window = self.open()
        with self.assertWarnsRegex(RuntimeWarning, "from 2 to 7"):
            window.show(np.array([[2.0, 3, 7, 7]] * 2)), window.read()
        until(lambda: screenshot(self.id)[-20, 11].tolist() == [255, 214, 120])
        xdotool("key", "r")
        self.await_place(200, 10, [51, 51])
        self.assertEqual(screenshot(self.id)[-20, 11].tolist(), [0, 0, 0])
        self.assertTrue((np.asarray(window.read()) == 255).all())

    def test_what_a_drag_moves(self):
        for drag, uses_camera, moved in [
            (None, False, (True, True)),
            (None, True, (False, True)),
            ("image", True, (True, False)),
            ("camera", False, (False, True)),
            ("none", False, (False, False)),
        ]:
            with self.subTest(drag=drag, uses_camera=uses_camera), self.open(drag=drag) as window:
                self.show_places()
                if uses_camera:
                    self.assertEqual(window.camera.distance, 17)
                self.point(162, 82, "click", 4)
                self.point(2, 2)
                self.settle()
                self.assertEqual((window.pixel != (0, 0), window.camera.distance < 17), moved)

    def test_controls_work_over_a_scene_and_leave_the_camera_and_the_frame_alone(self):
        def ask():
            return (
                window.slider("rate", 0.0, 2.0, 0.5),
                window.slider("steps", 1, 5),
                window.checkbox("on"),
                window.button("go"),
            )

        def middle_of_row(row, share=0.5):
            return round(
                ROW_LEFT + share * (ROW_WIDTH - 1)
            ), ROW_TOP + ROW_HEIGHT * row + ROW_HEIGHT // 2

        window = self.open()
        window.points(np.zeros((1, 3)))
        bare, camera = np.array(window.read()), window.camera
        self.assertEqual(repr(ask()), "(0.5, 1, False, False)")
        window.text = "loss 0.25\nstep 7"
        until(lambda: (screenshot(self.id)[95:125, 550:] > 200).any())

        self.drag(middle_of_row(0), (ROW_LEFT + 156, 200))
        self.drag(middle_of_row(1), (WIDTH + 50, 5))
        self.point(*middle_of_row(2), "click", 1)
        self.point(*middle_of_row(3), "click", "--repeat", 2, "--delay", 1, 1)
        self.assertEqual(self.settle(), [])
        self.assertEqual(
            [ask() for _ in range(3)], [(1.6, 5, True, click) for click in (True, True, False)]
        )
        self.assertEqual((window.camera, window.slider("steps", 1, 3)), (camera, 3))
        assert_array_equal(window.read(), bare)
        window.close()
        self.assertEqual(ask(), (1.6, 3, True, False))

    def test_a_bad_control_is_named(self):
        with baton.Window(headless=True) as window:
            self.assertEqual(window.slider("a", 0, 1, 0.5), 0.5)
            for call, words in [
                (lambda: window.button("a"), "already a slider"),
                (lambda: window.slider("b", 1, 0), "from 1 up to 0"),
                (lambda: window.slider("b", 0, np.nan), "nan"),
                (lambda: window.checkbox("b" * 96), "95 bytes"),
                (lambda: [window.button(str(i)) for i in range(32)], "at most 32"),
            ]:
                with self.assertRaisesRegex(ValueError, words):
                    call()

    def test_the_title_changes_with_no_frame_asked_for(self):
        window = self.open()
        window.title = "%s époque 3"
        until(lambda: xdotool("getwindowname", self.id) == window.title)

    def test_input_during_a_slow_step_is_kept_in_order(self):
        def be_slow(_):
            self.point(
                42,
                22,
                "click",
                1,
                "keydown",
                "Control_L",
                "click",
                5,
                "key",
                "s",
                "keyup",
                "Control_L",
            )
            xdotool("key", "plus", "Return", "F5", "space", "w")

        window = self.open(shortcuts=False)
        self.show_places()
        self.point(82, 42, "click", 3)
        (click,) = self.settle()
        self.assertEqual(click, ("click", "right", frozenset(), 82, 42, (20, 10), 0, (0, 0)))
        window.render(be_slow)
        self.assertEqual(
            [(event.kind, event.name, *event.modifiers, event.wheel[1]) for event in self.settle()],
            [
                ("click", "left", 0),
                ("key", "ctrl", "ctrl", 0),
                ("wheel", "", "ctrl", -1),
                ("key", "s", "ctrl", 0),
                ("key", "shift", "shift", 0),
                ("key", "+", "shift", 0),
                *(("key", name, 0) for name in ("enter", "f5", "space", "w")),
            ],
        )
        self.assertEqual((window.keys, window.events()), ({"s", "=", "space", "w"}, []))
