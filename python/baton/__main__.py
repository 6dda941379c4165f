"""python -m baton doctor: what this machine can do, and what to fix."""

import argparse
import os
import signal
import sys

from . import __version__, _view

parser = argparse.ArgumentParser(prog="python -m baton", allow_abbrev=False)
parser.add_argument("command", choices=["doctor"], help="what this machine can do, and what to fix")
parser.add_argument("--json", action="store_true", help="print it as JSON")
parser.add_argument("--device", metavar="GPU", help="cuda:N, Vulkan's index, or a UUID")
parser.add_argument("--version", action="version", version=f"baton {__version__}")
given = parser.parse_args()

if os.name == "nt":  # The doctor's children start Python again, outside any virtual environment.
    os.environ["PYTHONPATH"] = os.pathsep.join(sys.path)
signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's handler would wait for the doctor to end.
options = ["--json"] * given.json + [f"--device={given.device}"] * (given.device is not None)
sys.exit(_view.doctor(*options))
