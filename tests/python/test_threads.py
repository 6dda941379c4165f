"""No thread of the program is held up by what another does with a window."""

import os

from support import Scripts


class Threads(Scripts):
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

    def test_a_function_may_wait_for_a_thread_that_uses_any_window(self):
        self.check(
            """
            import gc
            from concurrent.futures import ThreadPoolExecutor
            first, second, *dropped = (baton.Window((4, 4), headless=True) for _ in "abc")
            def use_all():
                for window in first, second:
                    window.show(np.full((2, 2), 0.2))
                    print(window.is_open, window.mouse.x, window.keys == set(), end=" ")
                dropped.clear(), gc.collect()
            first.render(lambda frame: ThreadPoolExecutor().submit(use_all).result())
            print(second.read()[0, 0, 0])
            """,
            "True 2.0 True True 2.0 True 51",
        )

    def test_threads_may_share_a_window_and_one_may_close_it(self):
        self.check(
            """
            from concurrent.futures import ThreadPoolExecutor
            window = baton.Window((8, 8), headless=True)
            def work(grey):
                for count in range(100):
                    window.show(np.full((8, 8), grey, np.uint8))
                    try:
                        pixels = np.asarray(window.read())[..., :3]
                    except ValueError:
                        return True
                    assert pixels.min() == pixels.max() and pixels.max() in (10, 20, 30)
                window.close()
                return True
            print(all(ThreadPoolExecutor(3).map(work, [10, 20, 30])), window.is_open)
            """,
            "True False",
        )

    def test_a_daemon_in_a_function_does_not_keep_python_from_ending(self):
        self.check(
            """
            import threading
            windows = [baton.Window((4, 4), headless=True) for _ in "ab"]
            inside = threading.Event()
            def stay(frame):
                inside.set()
                threading.Event().wait()
            threading.Thread(target=windows[0].render, args=[stay], daemon=True).start()
            print(inside.wait())
            """,
            "True",
            env={**os.environ, "STAND_IN_FORGIVES_LEAKS": "1"},
        )

    def test_a_slow_rate_holds_up_neither_other_threads_nor_ctrl_c(self):
        self.check(
            """
            import os, signal, threading
            window = baton.Window((4, 4), headless=True, fps=1e-3)
            window.render()
            def interrupt():
                window.show(np.ones((2, 2)))
                print(window.is_open)
                os.kill(os.getpid(), signal.SIGINT)
            threading.Timer(0.2, interrupt).start()
            try:
                window.render()
            except KeyboardInterrupt:
                print("interrupted")
            """,
            "True\ninterrupted",
        )

    def test_threads_that_show_together_get_one_window(self):
        self.check(
            """
            import threading
            from concurrent.futures import ThreadPoolExecutor
            together = threading.Barrier(4)
            def show(_):
                together.wait()
                return baton.show(np.ones((2, 2)))
            print(len(set(ThreadPoolExecutor(4).map(show, range(4)))))
            """,
            "1",
        )
