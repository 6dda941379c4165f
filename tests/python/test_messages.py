"""The package says what is wrong."""

import json
import subprocess
import sys

import baton
from support import IS_ON_STAND_IN, Scripts, environment, run

RENDER_TWO = "[baton.Window((4, 4), headless=True).render() for _ in range(2)]"


def doctor(*options):
    command = [sys.executable, "-m", "baton", "doctor", *options]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)


class Messages(Scripts):
    def test_notices_go_to_logging(self):
        done = run("import logging; logging.basicConfig(level=logging.INFO);" + RENDER_TWO)
        self.assertRegex(
            done.stderr, r"^((INFO:baton:using the \w+ path (with no graphics|on ).*\n){2}){2}$"
        )

    def test_the_doctor_is_the_programs(self):
        done = doctor("--json")
        facts = json.loads(done.stdout)
        self.assertEqual(
            (facts["version"], facts["paths"]["cpu"]["status"]), (baton.__version__, "ok")
        )
        self.assertEqual(done.returncode, 0 if IS_ON_STAND_IN else 3)
        done = doctor("--device", "banana")
        self.assertEqual(done.returncode, 2)
        self.assertIn("banana", done.stderr)

    if IS_ON_STAND_IN:

        def test_a_container_with_no_graphics_is_told_once_what_to_set(self):
            software = environment()
            software["VK_DRIVER_FILES"] = software["LAVAPIPE"]
            said = run(
                "import warnings; warnings.simplefilter('always');" + RENDER_TWO, env=software
            ).stderr
            self.assertRegex(
                said, "RuntimeWarning: .* using the copy path.*NVIDIA_DRIVER_CAPABILITIES"
            )
            self.assertEqual(said.count("RuntimeWarning:"), 1)
            self.check('baton.Window(headless=True, path="copy").render()', "", env=software)

            said = run(RENDER_TWO, env=environment(VK_DRIVER_FILES="/none")).stderr
            self.assertRegex(said, "RuntimeError: .*no Vulkan driver.*NVIDIA_DRIVER_CAPABILITIES")
            self.assertNotIn("nstall your", said)

    else:

        def test_a_driver_that_is_too_old_is_named(self):
            """Any library stands for one, as it lacks what CUDA 12 added."""
            script = """
                import os, tempfile, subprocess, sys
                with tempfile.TemporaryDirectory() as folder:
                    subprocess.check_call(["cc", "-shared", "-xc", "/dev/null", "-o", folder + "/libcuda.so.1"])
                    text = "import baton, os; os.path.exists = '/dev/nvidiactl'.__eq__; baton.Window(headless=True)"
                    subprocess.check_call([sys.executable, "-c", text], env={**os.environ, "LD_LIBRARY_PATH": folder})
                """
            said = run(script, env=environment(CUDA_VISIBLE_DEVICES=None)).stderr
            self.assertRegex(said, "RuntimeWarning: .* cpu path.*too old: 525 or later")
            self.check(script, "")  # The user has hidden it.
