"""The server, with a scripted client."""

import contextlib
import http.client
import os
import signal
import socket
import struct
import subprocess
import tempfile
import time
import unittest
from pathlib import Path
from urllib.parse import urlsplit

import baton
import numpy as np
import websocket
from numpy.testing import assert_array_equal
from serving import DOWNLOAD, JPEG, KEY, PNG, PROBE, WHEEL, Tab, address_of, program, served
from support import Scripts, environment, picture, run, until


def get(url, target):
    with contextlib.closing(http.client.HTTPConnection(*address_of(url), timeout=30)) as connection:
        connection.request("GET", target)
        answer = connection.getresponse()
        return answer.status, answer.read().decode(), answer.headers


def is_dropped(tab):
    try:
        for _ in range(100):
            if tab.socket.recv_data()[0] == websocket.ABNF.OPCODE_CLOSE:
                return True
    except (ConnectionError, websocket.WebSocketConnectionClosedException):
        return True
    return False


class Served(unittest.TestCase):
    def setUp(self):
        self.window = served(self)
        self.image = picture(200, 320)
        self.window.show(self.image)
        self.url, self.query = self.window.url, urlsplit(self.window.url).query

    def tab(self, url=None, **options):
        tab = Tab(url or self.url, **options)
        self.addCleanup(tab.socket.shutdown)
        return tab


class Frames(Served):
    def test_a_resting_picture_is_exact_and_then_nothing_is_sent(self):
        tab = self.tab()
        tab.await_picture(self.image)
        self.assertEqual(self.window.size, (320, 200))
        self.window.show(self.image)
        tab.socket.settimeout(0.5)
        self.assertRaises(websocket.WebSocketTimeoutException, tab.take)

    def test_only_the_rows_that_changed_are_sent_again(self):
        tab = self.tab()
        tab.await_picture(self.image)
        self.image[70:100] = 9
        self.window.show(self.image)
        kind, top, image = tab.take()
        self.assertEqual((kind, top, image.height), (JPEG, 64, 64))
        tab.await_picture(self.image)

    def test_a_new_frame_cancels_the_lossless_pieces(self):
        tab = self.tab()
        while tab.take(answers=False)[0] != PNG:
            tab.send("answer")
        tab.take(answers=False)
        self.window.show(self.image[::-1]), self.window.read()
        time.sleep(0.3)
        tab.send("answer")
        self.assertEqual(tab.take()[0], JPEG)

    def test_a_slow_tab_gets_coarser_frames_and_no_queue(self):
        tab = self.tab()
        for _ in range(30):
            self.window.show(np.random.default_rng().random((200, 320)))
            kind, _, image = tab.take(answers=False)
            time.sleep(0.15 * (kind != PROBE))
            tab.send("answer")
            if kind == JPEG and image.width < 320:
                break
        self.assertLess(image.width, 320)
        self.window.show(self.image)
        tab.await_picture(self.image)

    def test_a_tab_that_stops_reading_holds_up_nobody(self):
        stalled, other = self.tab(size=(2000, 1500)), self.tab(size=(2000, 1500))
        stalled.take()
        for _ in range(20):
            self.window.show(np.random.default_rng().random((750, 1000)))
            self.assertEqual(self.window.read()[0, 0, 3], 255)
            other.take()
        other.send("tab", 320, 200, 1)
        self.window.show(self.image)
        other.await_picture(self.image)
        stalled.socket.settimeout(0.5)
        stalled.take(answers=False), stalled.take(answers=False)
        self.assertRaises(websocket.WebSocketTimeoutException, stalled.take)

    def test_a_given_size_and_a_headless_views_are_kept(self):
        for window, size in [
            (served(self, (64, 40)), (64, 40)),
            (served(self, headless=True), (7, 5)),
        ]:
            window.show(picture())
            expected = np.array(window.read())
            self.tab(window.url).await_picture(expected)
            self.assertEqual(window.size, size)
        self.tab(size=(10**9, 10**7))
        until(lambda: self.window.size == (4096, 41))

    def test_the_last_image_goes_out_before_the_window_closes(self):
        tab = self.tab()
        tab.await_picture(self.image)
        for grey in (100, 200):
            self.window.show(np.full((200, 320), grey, np.uint8))
        self.window.close()
        while tab.picture[0, 0, 0] != 200:
            tab.take(answers=False)

    def test_watching_changes_nothing_that_a_headless_view_reads(self):
        frames = []
        for is_watched in (False, True):
            window = served(self, (32, 20), headless=True)
            for step in range(4):
                window.render(
                    lambda frame: np.asarray(frame.color).fill(50)
                ) if step == 0 else window.render()
                if is_watched and step == 1:
                    self.tab(window.url).await_picture(np.array(window.read()))
            frames.append(np.array(window.read()))
        assert_array_equal(*frames)

    def test_it_is_over_black(self):
        self.window.show(np.full((200, 320, 4), [255, 0, 255, 128], np.uint8))
        self.tab().await_picture(np.full((200, 320, 3), [188, 0, 188]))

    def test_p_downloads_the_picture_with_no_zoom_and_esc_ends_nothing(self):
        tab, other = self.tab(), self.tab()
        tab.await_picture(self.image)
        tab.send("event", WHEEL, 0, False, False, 0, 0, 4, "")
        tab.await_picture(self.image[:100, :160].repeat(2, 0).repeat(2, 1))
        tab.press(27, "escape"), tab.press(ord("p"), "p")
        while (piece := tab.take())[0] != DOWNLOAD:
            pass
        assert_array_equal(np.asarray(piece[2])[..., :3], self.image)
        self.assertEqual([event.name for event in self.window.events()], ["", "escape", "p"])
        self.assertNotIn(DOWNLOAD, [other.take()[0] for _ in range(6)])
        self.assertTrue(self.window.is_open)

    def test_a_tab_that_goes_lets_go_of_its_keys(self):
        tab = self.tab()
        tab.send("event", KEY, ord("w"), True, False, 0, 0, 0, "w")
        until(lambda: "w" in self.window.keys)
        tab.socket.shutdown()
        until(lambda: self.window.show(self.image) or not self.window.keys)


class Guards(Served):
    def test_every_request_needs_the_token(self):
        self.assertEqual(address_of(self.url)[0], "127.0.0.1")
        token = self.query.removeprefix("token=")
        wrong = token[:-1] + "01"[token[-1] == "0"]
        for query in (
            "",
            "token=",
            f"token={token[:-1]}",
            f"token={wrong}",
            f"token={token}0",
            f"other={token}",
        ):
            status, text, _ = get(self.url, f"/?{query}")
            self.assertEqual((status, "canvas" in text), (403, False))
            self.assertRaises(
                (websocket.WebSocketException, ConnectionError),
                Tab,
                self.url.replace(self.query, query),
            )
        status, text, headers = get(self.url, f"/a/prefix/?x=1&{self.query}")
        self.assertEqual((status, text.endswith("</html>\n"), token in text), (200, True, False))
        self.assertIn("default-src 'none'", headers["content-security-policy"])
        self.tab().await_picture(self.image)
        self.assertNotEqual(urlsplit(served(self).url).query, self.query)

    def test_no_other_protocol_gets_round_the_token(self):
        for url in (self.url, self.url.replace(self.query, "")):
            self.assertRaises(
                (websocket.WebSocketException, ConnectionError), Tab, url, subprotocols=["listener"]
            )
        for request in (
            b"CONNECT x HTTP/1.1\r\nHost: x",
            b"GET / HTTP/1.1\r\nHost: x\r\nConnection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAMAAABk",
        ):
            with socket.create_connection(address_of(self.url), 30) as connection:
                connection.sendall(request + b"\r\n\r\n")
                self.assertEqual(connection.recv(1), b"", request)

    def test_another_sites_page_cannot_connect(self):
        host, port = address_of(self.url)
        for origin in (
            "http://example.invalid",
            "null",
            f"http://{host}:{port + 1}",
            f"http://{host}:{port}.example.invalid",
            "http://" + "a" * 600,
        ):
            self.assertRaises(
                (websocket.WebSocketException, ConnectionError), Tab, self.url, origin=origin
            )
        self.tab(origin="http://localhost:9", host="localhost:9").await_picture(self.image)
        self.tab(
            origin="https://hub.invalid", header=["X-Forwarded-Host: hub.invalid"]
        ).await_picture(self.image)

    def test_a_message_that_the_page_could_not_send_drops_only_that_tab(self):
        self.window.slider("a", 0.0, 1.0)
        for text in (
            "[",
            "[]",
            "5",
            '["what"]',
            '["tab",1]',
            '["tab",1e999,1,1]',
            '["event",0,261,true,false,0,0,0,""]',
            '["event",1,3,true,false,0,0,0,""]',
            '["event",9,0,true,false,0,0,0,""]',
            '["event",0,0,true,false,0,0,0,"0123456789abcdef"]',
            '["answer"]' + " " * 300,
        ):
            tab = self.tab()
            tab.socket.send(text)
            self.assertTrue(is_dropped(tab), text)
        tab = self.tab()
        tab.socket.sock.sendall(struct.pack("!BBQI", 0x81, 0xFF, 1 << 30, 0) + b"[")
        self.assertTrue(is_dropped(tab))

        tab = self.tab()
        for index, value in [(-1, 1), (1, 1), (2**31, 1), (0, 1e300)]:
            tab.send("control", index, value)
        until(lambda: self.window.slider("a", 0.0, 1.0) == 1)
        tab.await_picture(self.image)

    def test_tabs_and_connections_beyond_the_limits_are_refused(self):
        tabs = [self.tab() for _ in range(16)]
        self.assertRaises((websocket.WebSocketException, ConnectionError), Tab, self.url)
        with contextlib.ExitStack() as stack:
            idle = [
                stack.enter_context(socket.create_connection(address_of(self.url), 30))
                for _ in range(49)
            ]
            self.assertEqual(idle[-1].recv(1), b"")
            tabs[0].await_picture(self.image)
            self.assertEqual(idle[0].recv(1), b"")  # It has said nothing for too long.

    def test_memory_and_fds_are_flat_over_a_thousand_connections(self):
        def connect_and_measure(count):
            for i in range(count):
                if i % 4 == 0:
                    get(self.url, f"/?{self.query}" if i % 8 else "/")
                elif i % 4 == 1:
                    socket.create_connection(address_of(self.url), 30).close()
                else:
                    tab = Tab(self.url)
                    tab.take(), tab.take()
                    tab.socket.close() if i % 4 == 2 else tab.socket.shutdown()
            time.sleep(0.3)
            return int(Path("/proc/self/statm").read_text().split()[1]) * 4096, len(
                os.listdir("/proc/self/fd")
            )

        before, after = connect_and_measure(100), connect_and_measure(1000)
        self.assertEqual(after[1], before[1])
        self.assertLess(after[0] - before[0], 1 << 20)

    def test_a_forked_child_holds_no_socket(self):
        def count_sockets():
            count = 0
            for name in os.listdir("/proc/self/fd"):
                with contextlib.suppress(OSError), socket.socket(fileno=os.dup(int(name))) as each:
                    count += each.family == socket.AF_INET and each.getsockname() == address_of(
                        self.url
                    )
            return count

        tab = self.tab()
        tab.take()
        self.assertEqual(count_sockets(), 2)
        if (child := os.fork()) == 0:
            os._exit(count_sockets())
        self.assertEqual(os.waitpid(child, 0)[1], 0)
        tab.await_picture(self.image)

    def test_a_bad_address_or_a_port_in_use_is_named(self):
        port = address_of(self.url)[1]
        with self.assertRaisesRegex(RuntimeError, f"port {port} is in use"):
            baton.Window(serve=port)
        for address in ("", "http", 65536, -1, ":80", "127.0.0.1:", 1.5):
            with self.assertRaisesRegex(ValueError, "PORT or HOST:PORT"):
                baton.Window(serve=address)
        self.window.close()
        self.assertRaises(ConnectionError, socket.create_connection, ("127.0.0.1", port), 30)

    def test_the_variable_takes_the_next_port_and_the_link_is_printed_but_not_logged(self):
        port = address_of(self.url)[1]
        done = run(
            """
            import logging, signal, sys
            logging.basicConfig(stream=sys.stdout, level="DEBUG")
            signal.signal(signal.SIGPIPE, signal.SIG_DFL)
            window = baton.show(np.eye(9))
            ignored = [line for line in open("/proc/self/status") if "SigIgn" in line][0].split()[1]
            print(window.url.split("/")[2], baton.Window(headless=True).url, int(ignored, 16) >> signal.SIGPIPE - 1 & 1)
            """,
            env=environment(
                BATON_SERVE=str(port),
                DISPLAY=None,
                SSH_CONNECTION="192.0.2.1 5 192.0.2.2 2222",
                USER="me",
            ),
        )
        address, headless_url, is_ignored = done.stdout.split()[-3:]
        taken = int(address.split(":")[1])
        self.assertEqual(
            (taken > port, headless_url, is_ignored, "token" in done.stdout),
            (True, "None", "0", False),
        )
        self.assertRegex(
            done.stderr,
            f"open http://{address}/[?]token=[0-9a-f]{{32}}\n.*ssh -N -L {taken}:{address} -p 2222 me@192.0.2.2\n",
        )


class Program(Scripts):
    def test_with_no_display_the_ways_to_serve_are_named(self):
        nowhere = environment(DISPLAY=None, WAYLAND_DISPLAY=None)
        self.assertRegex(
            run("baton.show(np.eye(9)); baton.Window()", env=nowhere).stderr,
            "(?s)Warning.*BATON_SERVE.*serve=.*RuntimeError.*serve.*BATON_SERVE",
        )
        with tempfile.TemporaryDirectory() as folder:
            done = subprocess.run(
                ["baton", "--size", "8x8"],
                cwd=folder,
                env=nowhere,
                capture_output=True,
                text=True,
                check=True,
            )
        self.assertRegex(done.stderr, "--serve PORT.*BATON_SERVE")

    def test_its_timings_are_kept_and_the_token_is_in_no_file(self):
        with tempfile.TemporaryDirectory() as folder:
            files = ["--timings", "t.csv", "--trace", "t.json", "--report", "r.html"]
            with program("--serve", "0", "--size", "96x64", "--verify", *files, cwd=folder) as (
                process,
                url,
            ):
                tab = Tab(url)
                self.assertEqual([tab.take()[0] for _ in range(4)], [PROBE, JPEG, JPEG, JPEG])
                self.assertEqual(tab.picture.shape, (64, 96, 3))
                tab.socket.shutdown()
                process.send_signal(signal.SIGINT)
                process.wait(30)
            texts = {file.name: file.read_text() for file in Path(folder).iterdir()}
        self.assertEqual(texts.keys(), {"t.csv", "t.run.json", "t.json", "r.html"})
        self.assertFalse([name for name, text in texts.items() if url[-32:] in text])
