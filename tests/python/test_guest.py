"""The package leaves its interpreter as it found it."""

import os
import unittest

from support import run

IS_ON_STAND_IN = "stand_in" in os.environ.get("VK_DRIVER_FILES", "")


class Guest(unittest.TestCase):
    def check(self, text, said, **options):
        done = run(text, **options)
        self.assertEqual((done.stdout.strip(), done.stderr, done.returncode), (said, "", 0))

    def test_the_path_is_the_best_there_is(self):
        self.check("print(baton.Window(headless=True).path)", "vulkan" if IS_ON_STAND_IN else "cpu")

    def test_ctrl_c_interrupts_a_loop_of_frames(self):
        self.check(
            """
            import os, signal, threading
            window = baton.Window((16, 16), headless=True)
            threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
            try:
                while True:
                    window.render(lambda frame: None)
            except KeyboardInterrupt:
                print(len(window.read()), signal.getsignal(signal.SIGINT).__name__)
            """,
            "16 default_int_handler",
        )

    def test_a_forked_child_leaves_the_window_alone(self):
        self.check(
            """
            import multiprocessing, warnings
            warnings.simplefilter("ignore")
            window = baton.Window((16, 16))
            def work(grey):
                window.show(np.full((2, 2), grey))
                window.render()
                window.close()
                return window.is_open
            with multiprocessing.get_context("fork").Pool(2) as pool:
                print(pool.map(work, [0.0, 1.0]))
            window.show(np.full((2, 2), 0.2))
            print(window.read()[8, 8, 0])
            """,
            "[False, False]\n51",
        )

    def test_with_no_display_only_a_headless_window_opens(self):
        done = run(
            "print(baton.show(np.ones((2, 5))).read().shape); baton.Window()",
            env={**os.environ, "DISPLAY": ""},
        )
        self.assertEqual(done.stdout, "(2, 5, 4)\n")
        self.assertRegex(
            done.stderr, "(?s)UserWarning: there is no display.*RuntimeError: only a headless view"
        )

    if IS_ON_STAND_IN:

        def test_a_fault_is_an_exception(self):
            for path in ("vulkan", "gl", "copy"):
                self.check(
                    f"""
                    window = baton.Window((16, 16), headless=True, path="{path}")
                    try:
                        for _ in range(20):
                            window.render(lambda frame: None)
                    except RuntimeError as error:
                        print("ILLEGAL_ADDRESS" in str(error), window.is_open)
                    """,
                    "True False",
                    env={
                        **os.environ,
                        "STAND_IN_FAULTS_IN_FRAME": "5",
                        "STAND_IN_FORGIVES_LEAKS": "1",
                    },
                )

    else:  # The stand-in has room for one window.

        def test_windows_and_threads_do_not_mix_their_frames(self):
            self.check(
                """
                from concurrent.futures import ThreadPoolExecutor
                def count_wrong(first):
                    with baton.Window((16, 16), headless=first > 100, vsync=False) as window:
                        wrong = 0
                        for grey in range(first, first + 20):
                            window.render(lambda frame: None)
                            window.show(np.full((2, 2), grey, np.uint8))
                            wrong += window.read()[8, 8, 0] != grey
                        return wrong
                print(list(ThreadPoolExecutor(3).map(count_wrong, [0, 100, 200])))
                """,
                "[0, 0, 0]",
            )
