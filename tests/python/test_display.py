"""A window beside other users of the display, and when the display goes."""

import subprocess
import sys
import textwrap

from support import IS_ON_STAND_IN, Scripts, environment, run, weston

# A loop that outlives its own X server, with CALL made at each step.
TRAINING = """
    import atexit, os, subprocess, time
    reader, writer = os.pipe()
    server = subprocess.Popen(["Xvfb", "-displayfd", str(writer), "-screen", "0", "640x480x24"],
                              pass_fds=[writer], stderr=subprocess.DEVNULL)
    atexit.register(server.terminate)
    os.close(writer)  # Or the read would wait for ever for a server that could not start.
    number = os.read(reader, 16).decode().strip()
    assert number, "Xvfb did not start"
    os.environ["DISPLAY"] = ":" + number
    image = IMAGE
    window = baton.Window((32, 32), path=PATH)
    window.show(image), window.read()
    step = 0
    while window.is_open:
        CALL
        time.sleep(0.002)
        if (step := step + 1) == 10:
            server.terminate()
    server.wait()
    window.show(image), window.render(), window.read(), window.close()
    with baton.Window(headless=True) as headless:
        headless.show(image)
        print(step >= 10, headless.read()[0, 0, 0])
"""
CALLS = ["pass", "window.show(image)", "window.render(lambda frame: None)"]


def check_training_outlives_the_server(test, paths, image="np.full((4, 4), 0.2)"):
    for path in paths:
        for call in CALLS:
            with test.subTest(path=path, call=call):
                script = TRAINING.replace("IMAGE", image).replace("PATH", repr(path))
                done = run(script.replace("CALL", call))
                test.assertEqual((done.stdout, done.returncode), ("True 51\n", 0), done.stderr)
                test.assertIn("the display has gone", done.stderr)


# Tk expects this request to be refused, and has a handler for it.
TK = """
    import tkinter
    def provoke():
        try:
            tkinter.Toplevel(root, use=0x7FFFFFF)
        except tkinter.TclError:
            print("handled", end=" ")
"""


class Display(Scripts):
    def test_the_end_of_the_x_server_only_closes_the_window(self):
        paths = ["vulkan", "gl", "copy"] if IS_ON_STAND_IN else ["cpu"]
        check_training_outlives_the_server(self, paths)

    def test_so_does_the_end_of_a_wayland_compositor(self):
        for call in CALLS:
            with self.subTest(call=call), weston() as (compositor, variables):
                script = f"""
                    import os, time
                    image, window, step = np.ones((4, 4)), baton.Window((32, 32)), 0
                    while window.is_open:
                        {call}
                        time.sleep(0.002)
                        if (step := step + 1) == 10:
                            os.kill({compositor.pid}, 9)
                    print(step >= 10, window.read().shape, window.close())
                    """
                done = run(script, env=environment(DISPLAY=None, **variables))
                said = (done.stdout, done.returncode)
                self.assertEqual(said, ("True (32, 32, 4) None\n", 0), done.stderr)

    def test_tk_keeps_its_errors_whichever_comes_first(self):
        steps = {"t": "root = tkinter.Tk()", "w": "window = baton.Window((16, 16))"}
        steps |= {"c": "window.render(), window.close()", "p": "provoke()"}
        for order in ("wtpcp", "twpcp", "wtpcpwpcp"):
            script = textwrap.dedent(TK) + "\n".join(steps[step] for step in order)
            self.check(script, " ".join(["handled"] * order.count("p")))

    def test_tks_errors_do_not_count_against_a_window(self):
        self.check(
            TK
            + """
    root, window = tkinter.Tk(), baton.Window((16, 16), vsync=False)
    for _ in range(60):
        provoke(), window.render()
    print(window.is_open)
            """,
            "handled " * 60 + "True",
        )

    def test_an_error_that_nobody_expects_still_reaches_xlibs_handler(self):
        """Even when Baton's handler and Tk's each pass it to the other."""
        done = run(
            """
            import ctypes, tkinter
            baton.Window((16, 16)).close()
            root = tkinter.Tk()
            baton.Window((16, 16)).close()
            x = ctypes.CDLL("libX11.so.6")
            x.XOpenDisplay.restype = ctypes.c_void_p
            display = ctypes.c_void_p(x.XOpenDisplay(None))
            x.XFreePixmap(display, 0), x.XSync(display, 0)
            """
        )
        self.assertEqual(done.returncode, 1)
        self.assertIn("BadPixmap", done.stderr)

    def test_a_program_that_has_started_glfw_keeps_it(self):
        self.check(
            """
            import ctypes, warnings
            glfw = ctypes.CDLL("libglfw.so.3")
            glfw.glfwInit()
            with warnings.catch_warnings(record=True) as caught:
                baton.show(np.ones((2, 2))).close()
            print("uses GLFW" in str(caught[0].message), bool(glfw.glfwGetPrimaryMonitor()))
            """,
            "True True",
            env=environment(XDG_SESSION_TYPE="x11"),  # Or the script's GLFW tries Wayland first.
        )

    def test_a_closed_window_opens_again_from_a_prompt_but_not_in_a_loop(self):
        lines = [
            "for _ in 'ab': window = baton.show(np.ones((2, 2))); print('is', window.is_open); window.close()",
            "",
            "window = baton.show(np.ones((2, 2))); print('is', window.is_open); window.close()",
            "print('is', baton.show(np.ones((2, 2))).is_open)",
        ]
        start = "import baton, numpy as np"
        for prompt, typed in [
            (["-i", "-c", start], lines),
            (["-c", start + "; breakpoint(); pass"], ["!" + lines[0], *lines[2:], "c"]),
        ]:
            said = subprocess.run(
                [sys.executable, *prompt],
                input="\n".join(typed) + "\n",
                capture_output=True,
                text=True,
                timeout=100,
                check=True,
            ).stdout
            answers = [word for word in said.split() if word in ("True", "False")]
            self.assertEqual(answers, ["True", "False", "True", "True"])

    def test_a_notebook_never_gets_the_picture_before(self):
        self.check(
            """
            import sys
            sys.modules["IPython"] = None
            pictures = set()
            for grey in 0.0, 0.5, 1.0:
                with baton.show(np.full((2, 2), grey)) as window:
                    pictures.add(window._repr_png_())
            print(len(pictures))
            """,
            "3",
            env=environment(DISPLAY=""),
        )

    if IS_ON_STAND_IN:

        def test_the_gl_path_asks_for_prime_offload_and_leaves_the_environment_as_it_was(self):
            done = run(
                """
                import subprocess
                before = subprocess.check_output("env")
                baton.Window((8, 8), path="gl").close()
                print(before == subprocess.check_output("env"))
                """,
                env=environment(__GLX_VENDOR_LIBRARY_NAME=None, LD_DEBUG="libs"),
            )
            self.assertEqual(done.stdout, "True\n")
            self.assertIn("find library=libGLX_nvidia", done.stderr)
