"""An image's way to the screen."""

import time

import baton
import numpy as np
from support import IS_ON_STAND_IN, Scripts, environment, middle_of, until, xdotool

PATHS = ["vulkan", "gl", "copy", "inline"] if IS_ON_STAND_IN else ["cpu"]


def plain(*colour):
    return np.full((2, 4, len(colour)), colour, np.uint8)


class Images(Scripts):
    def open(self, **options):
        self.title = f"images {time.monotonic_ns()}"
        window = baton.Window((200, 100), title=self.title, **options)
        self.addCleanup(window.close)
        return window

    def find(self):
        return xdotool("search", "--sync", "--onlyvisible", "--name", self.title)

    def await_colour(self, *rgb):
        until(lambda: middle_of(self.find()) == (200, 100, rgb))

    def press(self, window, *keys):
        xdotool("windowfocus", "--sync", self.find(), "key", *keys, "z")
        until(lambda: "z" in window.keys)

    def test_they_need_no_vulkan_driver_unless_the_path_does(self):
        self.check(
            """
            import tempfile
            with baton.Window(headless=True) as window, tempfile.TemporaryDirectory() as folder:
                window.show(np.full((2, 3), 0.2))
                print(window.path, window.read()[1, 2, 0])
                window.set_effects(exposure=-3)
                window.show(np.full((2, 3), 4.0), linear=True)
                window.save(folder + "/a.png")
                print(window.read()[1, 2, 0], open(folder + "/a.png", "rb").read(4)[1:].decode())
                try:
                    window.render()
                except RuntimeError as error:
                    print("Vulkan" in str(error), window.read()[1, 2, 0], window.is_open)
            try:
                baton.Window(headless=True, path="vulkan")
            except RuntimeError as error:
                print("the vulkan path is not available" in str(error))
            """,
            f"{'copy' if IS_ON_STAND_IN else 'cpu'} 51\n188 PNG\nTrue 188 True\nTrue",
            env=environment(VK_DRIVER_FILES="/none"),
        )

    def test_the_window_is_over_black_and_what_is_read_is_exact(self):
        for path in PATHS:
            with self.subTest(path=path), self.open(path=path) as window:
                window.show(plain(255, 0, 255, 128))
                self.await_colour(188, 0, 188)
                self.assertEqual(np.asarray(window.read())[50, 100].tolist(), [255, 0, 255, 128])

    def test_alpha_that_is_zero_everywhere_hides_nothing_and_is_told_of_once(self):
        window = self.open()
        with self.assertLogs("baton", "WARNING") as logs:
            for red in (10, 20):
                window.show(plain(red, 120, 250, 0))
                self.await_colour(red, 120, 250)
                self.assertEqual(window.read()[50, 100, 3], 0)
        self.assertEqual(["will look blank" in line for line in logs.output], [True])

    def test_the_effects_keys_alter_light_but_not_a_finished_image(self):
        window = self.open()
        stripes = np.tile(np.uint8([0, 255]), (100, 100))
        window.set_effects()
        window.show(stripes), window.read()
        self.press(window, "g", "t", "e", "b", "a", "s")
        for is_linear in (False, True):
            window.show(stripes, linear=is_linear)
            np.testing.assert_array_equal(np.asarray(window.read())[..., 0], stripes)
        until(lambda: not window.keys)
        self.press(window, "g")
        window.show(stripes, linear=True)
        self.assertTrue(150 < window.read()[50, 100, 0] < 220)

    def test_geometry_waits_for_the_next_render_after_one_with_a_function(self):
        window = self.open()
        window.points(np.zeros((1, 3)), np.uint8([[255, 0, 0]]), size=20)
        window.render(lambda frame: None)
        window.points(np.zeros((1, 3)), np.uint8([[0, 255, 0]]), size=20)
        time.sleep(0.3)
        self.assertEqual((window.read()[50, 100, 0], window.arrays_drawn), (255, 1))
        window.render()
        window.points(np.zeros((1, 3)), np.uint8([[0, 0, 255]]), size=20)
        self.await_colour(0, 0, 255)

    def test_an_image_after_a_function_lets_geometry_through(self):
        window = self.open()
        window.render(lambda frame: None)
        window.show(plain(9))
        window.points(np.zeros((1, 3)), np.uint8([[0, 255, 0]]), size=20)
        self.await_colour(0, 255, 0)

    def test_a_linear_images_exposure_owes_nothing_to_the_one_before(self):
        with baton.Window(headless=True) as window:
            greys = []
            for light in (1e-3, 1e3, 1e-3):
                window.show(np.full((8, 8), light), linear=True)
                greys.append(window.read()[4, 4, 0])
        self.assertTrue(min(greys) > 90 and greys[0] == greys[2], greys)

    def test_a_window_draws_no_faster_than_its_screen_and_pace_waits_for_it(self):
        for options, rate in [({}, 60), ({"fps": 20}, 20)]:
            with self.open(**options) as window:
                started_at = time.monotonic()
                while time.monotonic() < started_at + 0.3:
                    window.show(plain(1))
                self.assertLessEqual(
                    window.arrays_drawn, rate * (time.monotonic() - started_at) + 2
                )
                started_at = time.monotonic()
                for _ in range(6):
                    window.show(plain(7)), window.pace()
                self.assertGreaterEqual(time.monotonic() - started_at, 4.9 / rate)
                self.await_colour(7, 7, 7)

    if IS_ON_STAND_IN:

        def test_tab_takes_the_image_along(self):
            window = self.open()
            window.show(plain(10, 120, 250))
            for path in ("gl", "copy", "cpu", "vulkan"):
                self.await_colour(10, 120, 250)
                xdotool("windowfocus", "--sync", self.find(), "key", "Tab")
                until(lambda path=path: window.path == path)
            self.await_colour(10, 120, 250)

        def test_a_function_stays_on_the_gpu_after_tab(self):
            window, devices = self.open(), []
            xdotool("windowfocus", "--sync", self.find(), "key", "5")
            until(lambda: window.path == "cpu")
            window.render(lambda frame: devices.append(frame.color.__dlpack_device__()))
            self.assertEqual(devices, [(2, 0)])

        def test_an_image_that_the_gpu_has_no_room_for_is_refused_and_the_view_goes_on(self):
            self.check(
                """
                with baton.Window(headless=True) as window:
                    try:
                        window.show(np.ones((1500, 1500))), window.read()
                    except RuntimeError as error:
                        print("memory" in str(error).lower())
                    window.show(np.full((2, 2), 0.2))
                    print(window.read()[0, 0, 0], window.is_open)
                """,
                "True\n51 True",
                env=environment(STAND_IN_MEMORY_BYTES="16000000"),
            )

        def test_it_works_on_the_first_arrays_gpu_or_else_the_current_one(self):
            self.check(
                """
                import ctypes
                def gpu_of(window, frames=[]):
                    window.render(lambda frame: frames.append(frame.color))
                    print(frames[-1].__dlpack_device__()[1], end="")
                    return frames[-1]
                def opened(**options):
                    return baton.Window((4, 4), headless=True, **options)

                arrays = [gpu_of(opened(device=f"cuda:{gpu}")) for gpu in (0, 1)]
                with opened() as window:
                    window.show(arrays[1], "HWC"), window.show(arrays[0], "HWC"), gpu_of(window)
                with opened(device="cuda:0") as window:
                    window.show(arrays[1], "HWC"), gpu_of(window)

                cuda, context, function = ctypes.CDLL("libcuda.so.1"), ctypes.c_void_p(), ctypes.c_void_p()
                def call(name, *arguments):
                    cuda.cuGetProcAddress_v2(name, ctypes.byref(function), 12000, ctypes.c_uint64(), None)
                    assert ctypes.CFUNCTYPE(ctypes.c_int, *map(type, arguments))(function.value)(*arguments) == 0
                call(b"cuDevicePrimaryCtxRetain", ctypes.pointer(context), ctypes.c_int(1))
                call(b"cuCtxSetCurrent", context)
                with opened() as window:
                    window.show(np.ones((2, 2))), gpu_of(window)
                """,
                "01101",
                env=environment(STAND_IN_HAS_TWO_GPUS="1", STAND_IN_FORGIVES_LEAKS="1"),
            )
