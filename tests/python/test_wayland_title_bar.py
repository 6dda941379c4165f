"""For the wheel, whose GLFW can use either window system."""

from support import Scripts, environment, weston

SCRIPT = """
    import subprocess
    with baton.Window((32, 32), title="framed") as window:
        window.render()
        found = subprocess.run(["xdotool", "search", "--name", "framed"], capture_output=True)
        print(window.is_open, found.returncode == 0)
"""


class TitleBar(Scripts):
    def test_a_wayland_desktop_gets_an_x_window_if_it_can_have_one(self):
        with weston() as (_, variables):
            self.check(SCRIPT, "True True", env=environment(**variables))
            self.check(SCRIPT, "True False", env=environment(DISPLAY=":9999", **variables))
