"""The package leaves its interpreter as it found it."""

import itertools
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

    def test_a_window_that_is_closed_at_the_exit_is_not_used_afterwards(self):
        self.check(
            """
            import atexit
            atexit.register(lambda: print(window.is_open, window.close()))
            window = baton.Window((16, 16), headless=True)
            """,
            "False None",
        )

    def test_a_rate_does_not_make_up_for_a_pause(self):
        self.check(
            """
            import time
            window = baton.Window((4, 4), headless=True, fps=2)
            window.render()
            time.sleep(1.1)
            started_at = time.monotonic()
            window.render(), window.render()
            print(time.monotonic() - started_at >= 0.5)
            """,
            "True",
        )

    def test_the_timings_take_any_kind_of_path(self):
        self.check(
            """
            import os, tempfile
            with tempfile.TemporaryDirectory() as folder:
                name = os.fsencode(folder) + b"/\\xe9.csv"
                open(name, "w").close()
                with baton.Window((4, 4), headless=True, timings=next(os.scandir(folder))) as window:
                    window.render()
                print(open(name).read(10))
            """,
            "frame,path",
        )

    def test_the_timings_and_the_trace_ignore_the_programs_decimal_comma(self):
        self.check(
            """
            import csv, json, locale, os, subprocess, tempfile
            with tempfile.TemporaryDirectory() as folder:
                os.chdir(folder)
                os.environ["LOCPATH"] = folder
                subprocess.check_call(["localedef", "-i", "de_DE", "-f", "UTF-8", "./commas"])
                locale.setlocale(locale.LC_NUMERIC, "commas")
                with baton.Window((4, 4), headless=True, timings="t.csv", trace="t.json") as window:
                    window.render()
                header, row = csv.reader(open("t.csv"))
                print(len(row) == len(header), bool(json.load(open("t.json"))), locale.str(0.5))
            """,
            "True True 0,5",
        )

    def test_the_views_thread_blocks_ctrl_c_but_not_a_crash(self):
        self.check(
            """
            import glob, re, signal
            window = baton.Window((4, 4), headless=True)
            states = [open(name).read() for name in glob.glob("/proc/self/task/*/status")]
            masks = [int(re.search(r"SigBlk:\\s*(\\w+)", state)[1], 16) for state in states]
            print(sum(mask >> signal.SIGINT - 1 & ~mask >> signal.SIGSEGV - 1 & 1 for mask in masks) > 0)
            """,
            "True",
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
            """Even with no function, since any kernel of the program's shares the view's context."""
            frames = [
                "window.render(lambda frame: None)",
                "window.render()",
                "window.points(np.eye(3)), window.render(), window.render()",
            ]
            for path, frame in itertools.product(("vulkan", "gl", "copy"), frames):
                self.check(
                    f"""
                    window = baton.Window((16, 16), headless=True, path="{path}")
                    try:
                        for _ in range(20):
                            {frame}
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

        def test_a_function_may_use_and_close_a_window_that_another_thread_reads(self):
            self.check(
                """
                import os, threading
                first, second = (baton.Window((16, 16), headless=True) for _ in "ab")
                reader = threading.Thread(target=lambda: [second.read() for _ in range(50)])
                reader.start()
                while reader.is_alive():
                    first.render(lambda frame: second.show(frame.color))
                first.render(lambda frame: second.close())
                first.close()
                print(second.is_open, len(os.listdir("/proc/self/task")))
                """,
                "False 1",
                env={**os.environ, "LP_NUM_THREADS": "0", "OPENBLAS_NUM_THREADS": "1"},
            )

        def test_a_forked_child_has_views_of_its_own_but_no_window(self):
            self.check(
                """
                import os, warnings
                warnings.simplefilter("ignore")
                window = baton.Window((16, 16))
                if os.fork() == 0:
                    print(baton.show(np.ones((2, 5))).read().shape, flush=True)
                    os._exit(0)
                print(os.wait()[1], window.read().shape)
                """,
                "(2, 5, 4)\n0 (16, 16, 4)",
            )
