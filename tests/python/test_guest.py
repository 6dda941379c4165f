"""The package leaves its interpreter as it found it."""

import itertools
import os

from support import IS_ON_STAND_IN, Scripts, environment, run


class Guest(Scripts):
    def test_the_path_is_the_best_there_is(self):
        self.check(
            "with baton.Window(headless=True) as it: print(it.path, it.render() or it.path)",
            "copy vulkan" if IS_ON_STAND_IN else "cpu cpu",
        )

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
            window = baton.Window((16, 16), headless=True)
            atexit._run_exitfuncs()
            print(window.is_open, window.close(), window.render())
            """,
            "False None None",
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

        def test_a_stream_may_be_destroyed_within_the_function(self):
            """The stand-in aborts on a stale stream, and on work that nothing has waited for."""
            self.check(
                """
                import ctypes
                def cuda(name, *arguments):
                    found, driver = ctypes.c_void_p(), ctypes.CDLL("libcuda.so.1")
                    driver.cuGetProcAddress_v2(name.encode(), ctypes.byref(found), 12000, ctypes.c_uint64(0), None)
                    assert ctypes.CFUNCTYPE(ctypes.c_int)(found.value)(*arguments) == 0
                def clear(frame):
                    stream = ctypes.c_void_p()
                    cuda("cuStreamCreate", ctypes.byref(stream), 1)
                    frame.color.__dlpack__(stream=stream.value)
                    cuda("cuMemsetD8Async", ctypes.c_uint64(frame.color.address), 0, ctypes.c_size_t(4 * 4 * 8), stream)
                    cuda("cuStreamDestroy", stream)
                with baton.Window((4, 4), headless=True) as window:
                    window.render(clear), window.render(clear)
                    print(np.asarray(window.read()).max())
                """,
                "0",
            )

        def test_the_inline_extension_is_enabled_only_if_that_path_is_named(self):
            done = run(
                """
                import logging
                logging.basicConfig(level=logging.INFO)
                for path in None, "vulkan", "copy", "inline":
                    print(path, flush=True)
                    baton.Window((4, 4), headless=True, path=path).close()
                """,
                env=environment(STAND_IN_REFUSES_NVX="1"),
            )
            self.assertEqual(done.stdout.split(), ["None", "vulkan", "copy", "inline"])
            self.assertEqual(done.stderr.count("going on without VK_NVX_binary_import"), 1)
            self.assertRegex(done.stderr, "RuntimeError: the inline path is not available")
            self.check('print(baton.Window(headless=True, path="inline").path)', "inline")

        def test_a_gpu_is_named_as_cuda_or_as_vulkan_names_it(self):
            """The two list them in opposite orders."""
            script = """
                for device in DEVICES:
                    with baton.Window((4, 4), headless=True, device=device, path=PATH) as window:
                        window.render(lambda frame: print(frame.color.__dlpack_device__()[1], end=""))
                """
            two = environment(STAND_IN_HAS_TWO_GPUS="1")
            named = script.replace("DEVICES", '"cuda", "cuda:0", "cuda:1", 0, "1"')
            for path in ("None", "'copy'"):
                self.check(named.replace("PATH", path), "00110", env=two)
            # As in a container, where Vulkan has only a software device.
            two["VK_DRIVER_FILES"] = two["LAVAPIPE"]
            second = script.replace("DEVICES", '["cuda:1"]').replace("PATH", "'copy'")
            self.check(second, "1", env=two)

    def test_a_name_that_is_no_gpus_is_refused(self):
        self.check(
            """
            for device in "banana", "", -1, "1.5", "cuda:", "cuda:-1", "cuda1", "cuda:7", 7, "cpu":
                try:
                    print(baton.Window(headless=True, device=device).path, end=" ")
                except (ValueError, RuntimeError) as error:
                    print(type(error).__name__[0], end=" ")
            """,
            "V V V V V V V R R cpu",
        )

    if not IS_ON_STAND_IN:  # As CUDA does, it stops working in a child.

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
