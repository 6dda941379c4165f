"""The page in Chromium, and a notebook's output from a real kernel."""

import base64
import io
import os
import shutil
import socket
import tempfile
import threading
import unittest
from pathlib import Path

import numpy as np
import PIL.Image
from jupyter_client.manager import start_new_kernel
from numpy.testing import assert_array_equal
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.keys import Keys
from serving import address_of, program, served
from support import environment, picture, until

MARKUP = "<img src=x onerror=\"document.title='run'\"></script>&amp;"


def pixels_of(png):
    return np.asarray(PIL.Image.open(io.BytesIO(png)).convert("RGB"))


class Relay:
    """Another local port that leads to the server, as a tunnel's does, and that can be cut."""

    def __init__(self, target):
        self.target, self.sockets = target, []
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port = self.listener.getsockname()[1]
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self):
        try:
            while True:
                pair = self.listener.accept()[0], socket.create_connection(self.target)
                self.sockets += pair
                for ends in (pair, pair[::-1]):
                    threading.Thread(target=self.pass_on, args=ends, daemon=True).start()
        except OSError:
            return

    def pass_on(self, source, sink):
        try:
            while data := source.recv(65536):
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)
        except OSError:
            return

    def cut(self):
        while self.sockets:
            with self.sockets.pop() as each:
                try:
                    each.shutdown(socket.SHUT_RDWR)
                except OSError:
                    continue


class Page(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        flags = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update disable-sync"
        for flag in flags.split() + ["no-sandbox"] * (os.geteuid() == 0):
            options.add_argument(f"--{flag}")
        service = Service(
            shutil.which("chromedriver"),
            env=environment(LD_LIBRARY_PATH=None, VK_DRIVER_FILES=None),
        )
        cls.browser = webdriver.Chrome(service=service, options=options)
        cls.addClassCleanup(cls.browser.quit)

    def visit(self, url, width=640, height=400, ratio=1):
        self.addCleanup(self.browser.get, "about:blank")
        self.browser.execute_cdp_cmd(
            "Emulation.setDeviceMetricsOverride",
            {"width": width, "height": height, "deviceScaleFactor": ratio, "mobile": False},
        )
        self.browser.get(url)
        until(lambda: not self.find("#notice").text)

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def await_screen(self, expected, rows=slice(-150)):
        """What is on the screen, above the buttons."""
        until(
            lambda: np.array_equal(
                pixels_of(self.browser.get_screenshot_as_png())[rows], expected[rows]
            )
        )

    def touch(self, kind, *points):
        self.browser.execute_cdp_cmd(
            "Input.dispatchTouchEvent",
            {
                "type": kind,
                "touchPoints": [{"x": x, "y": y, "id": i} for i, (x, y) in enumerate(points)],
            },
        )

    def test_a_resting_picture_is_exact_on_the_screen_at_any_density(self):
        window = served(self)
        for ratio in (1, 2):
            image = picture(400 * ratio, 640 * ratio)
            window.show(image)
            self.visit(window.url, ratio=ratio)
            self.await_screen(image)
            self.assertEqual(window.size, (640 * ratio, 400 * ratio))

    def test_a_drag_orbits(self):
        window = served(self)
        window.points(np.eye(3)), window.read()
        yaw = window.camera.yaw
        self.visit(window.url)
        until(lambda: window.size == (640, 400))
        ActionChains(self.browser, 0).click_and_hold(self.find("canvas")).move_by_offset(
            100, 0
        ).release().perform()
        until(lambda: abs(window.camera.yaw - (yaw - np.pi / 4)) < 1e-4)
        self.assertEqual(
            [(event.name, event.x, event.y) for event in window.events()], [("left", 320, 200)]
        )

    def test_tab_changes_the_programs_path_and_the_page_tells_when_it_has_gone(self):
        with program("--serve", "0", "--size", "96x64") as (_, url):
            self.visit(url)
            for path in ("vulkan", "gl", "inline", "copy", "cpu"):
                until(lambda path=path: self.browser.title == f"Baton: {path} path")
                ActionChains(self.browser, 0).send_keys(Keys.ESCAPE, Keys.TAB).perform()
        until(lambda: "has gone" in self.find("#notice").text)

    def test_the_programs_controls_measure_the_paths_and_follow_its_keys(self):
        def values():
            return self.browser.execute_script(
                "return [...document.querySelectorAll('input')]"
                ".map((each) => each.type === 'range' ? Number(each.value) : each.checked)"
            )

        def press(key):
            ActionChains(self.browser, 0).send_keys(key).perform()

        with tempfile.TemporaryDirectory() as folder:
            PIL.Image.new("RGB", (8, 8)).save(f"{folder}/black.png")
            with program("black.png", "--serve", "0", cwd=folder) as (process, url):
                self.visit(url, 900, 400)
                until(lambda: values() == [True, False, 0, 0, 0, 0])
                press("g")
                until(lambda: values() == [True, False, 0, 0, 8, 0])
                press("gggh")
                until(lambda: values() == [])
                press("h")
                until(lambda: values() == [True, False, 0, 0, 0, 0])

                click = ActionChains(self.browser, 0)
                click.w3c_actions.pointer_action.move_to_location(100, 250).click()
                click.perform()
                until(lambda: self.browser.title == "Baton: copy path")
                self.find("aside button").click()
                for path in ("cpu", "vulkan", "gl", "inline", "copy"):
                    until(lambda path=path: self.browser.title == f"Baton: {path} path")
                self.assertIn("measured every", next(x for x in process.stderr if "measur" in x))
                self.assertEqual(values(), [False, False, 0, 0, 0, 0])

    def test_controls_and_keys_reach_python_and_markup_stays_text(self):
        def ask():
            return window.slider(MARKUP, 1, 9, 3), window.checkbox("on"), window.button("go")

        window = served(self, title=MARKUP)
        window.text = MARKUP
        window.show({MARKUP: np.full((4, 4), 0.25)})
        self.assertEqual(ask(), (3, False, False))
        self.visit(window.url)
        until(lambda: self.find("#text").text == MARKUP)
        self.assertEqual(
            (self.browser.title, self.find("label").text.split("\n")), (MARKUP, [MARKUP, "3"])
        )
        self.assertEqual(self.browser.find_elements("css selector", "img"), [])

        ActionChains(self.browser, 0).move_to_element(self.find("canvas")).send_keys(
            "+", Keys.ENTER, "w"
        ).perform()
        until(
            lambda: (
                self.find("#values").text.split() == ["x", "2,", "y", "2:", "0.25"]
                and "w" in window.keys
            )
        )
        self.assertEqual(
            [event.name for event in window.events() if event.name != "shift"], ["+", "enter", "w"]
        )

        (
            self.find("[type=range]").click(),
            self.find("[type=checkbox]").click(),
            self.find("aside button").click(),
        )
        until(lambda: ask() == (5, True, True))
        self.assertEqual(window.events(), [])
        self.find("canvas").send_keys(Keys.SHIFT, Keys.TAB)
        ActionChains(self.browser, 0).send_keys(Keys.ARROW_RIGHT).perform()
        until(lambda: ask()[0] == 6)

    def test_fingers_zoom_and_pan_on_a_narrow_screen_and_save_downloads(self):
        window, image = served(self), picture(600, 360)
        window.show(image)
        self.visit(window.url, 360, 600)
        self.await_screen(image)
        self.touch("touchStart", (160, 300), (200, 300))
        self.touch("touchMove", (140, 300), (220, 300))
        self.touch("touchEnd")
        until(lambda: (events := window.events()) and {event.kind for event in events} == {"wheel"})
        self.touch("touchStart", (1, 1))
        self.touch("touchMove", (350, 500))
        self.touch("touchEnd")
        self.await_screen(image[:300, :180].repeat(2, 0).repeat(2, 1))

        with tempfile.TemporaryDirectory() as folder:
            self.browser.execute_cdp_cmd(
                "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": folder}
            )
            self.find("[value=p]").click()
            until(Path(folder, "baton.png").exists)
            assert_array_equal(pixels_of(Path(folder, "baton.png").read_bytes()), image)

    def test_it_works_under_a_prefix_on_another_port_and_reconnects(self):
        window, image = served(self), picture(400, 640)
        window.show(image)
        host, port = address_of(window.url)
        relay = Relay((host, port))
        self.addCleanup(relay.listener.close), self.addCleanup(relay.cut)
        self.visit(window.url.replace(f"{port}/", f"{relay.port}/user/me/proxy/"))
        self.await_screen(image)
        relay.cut()
        window.show(image[::-1])
        self.await_screen(image[::-1])


class Notebook(unittest.TestCase):
    def setUp(self):
        manager, self.client = start_new_kernel(
            env=environment(DISPLAY=None, WAYLAND_DISPLAY=None, PYDEVD_DISABLE_FILE_VALIDATION="1")
        )
        (
            self.addCleanup(manager.shutdown_kernel, now=True),
            self.addCleanup(self.client.stop_channels),
        )

    def run_cell(self, code):
        """Gives the pictures that the cell ends up with, and how many times one was updated."""
        messages, outputs = [], {}
        self.assertEqual(
            self.client.execute_interactive(code, output_hook=messages.append, timeout=60)[
                "content"
            ]["status"],
            "ok",
        )
        for index, message in enumerate(
            each["content"] for each in messages if "data" in each["content"]
        ):
            outputs[message.get("transient", {}).get("display_id", index)] = message["data"].get(
                "image/png"
            )
        pictures = [pixels_of(base64.b64decode(png)) for png in outputs.values() if png]
        return pictures, [each["msg_type"] for each in messages].count("update_display_data")

    def test_a_loop_updates_one_output_and_ends_on_its_last_image_enlarged(self):
        (last,), updates = self.run_cell(
            "import baton, numpy as np, time\nstarted_at = time.monotonic()\n"
            "for grey in range(201):\n    baton.show(np.full((4, 8), grey, np.uint8)); time.sleep(0.005)"
        )
        assert_array_equal(last, np.full((256, 512, 3), 200))
        self.assertTrue(1 < updates < 100, updates)

        (only,), _ = self.run_cell("baton.show(np.eye(2))")
        assert_array_equal(only[..., 0], np.kron(np.eye(2), np.full((256, 256), 255)))
        (closed,), _ = self.run_cell(
            "baton.show(np.eye(2)); baton.show(np.full((2, 2), 0.2)).close()"
        )
        self.assertTrue((closed == 51).all())

    def test_an_image_after_clear_output_gets_a_new_output(self):
        pictures, _ = self.run_cell(
            "import baton, numpy as np\nfrom IPython.display import clear_output\n"
            "for grey in range(3):\n    clear_output(wait=True); baton.show(np.full((4, 8), grey, np.uint8))"
        )
        self.assertEqual([each[0, 0, 0] for each in pictures], [0, 1, 2])
