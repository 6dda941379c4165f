"""A window's timings and trace outlast whatever its program does, and never harm that program."""

import csv
import json
import signal
import tempfile
import textwrap
import unittest
from pathlib import Path

from support import run

PRELUDE = """
import os, resource, signal, subprocess, sys, time, warnings
warnings.simplefilter("ignore")
def open_window(timings="t.csv", trace="t.json"):
    return baton.Window((8, 8), headless=True, timings=timings, trace=trace)
def render(count):
    for _ in range(count):
        window.render()
"""


class Timings(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def run_here(self, text, status=0):
        done = run(PRELUDE + textwrap.dedent(text), cwd=self.folder)
        self.assertEqual((done.returncode, done.stderr), (status, ""))
        return done.stdout

    def count_frames(self):
        """Of the CSV and of the trace, once all three files have been found valid."""
        text = (self.folder / "t.csv").read_text()
        self.assertTrue(text.endswith("\n"))
        header, *rows = csv.reader(text.splitlines())
        self.assertEqual([row[0] for row in rows], [str(i) for i in range(len(rows))])
        self.assertEqual({len(row) for row in rows}, {len(header)})
        self.assertEqual(json.loads((self.folder / "t.run.json").read_text())["format"], 1)
        events = json.loads((self.folder / "t.json").read_text())["traceEvents"]
        self.assertEqual(list(self.folder.glob(".baton-*")), [])
        return len(rows), sum(event["name"] == "make frame" for event in events)

    def test_they_stay_where_they_were_asked_for(self):
        self.run_here("""
            window = open_window()
            os.mkdir("elsewhere")
            os.chdir("elsewhere")
            render(5)
            window.close()
        """)
        self.assertEqual(self.count_frames(), (5, 5))

    def test_a_signal_loses_nothing_that_is_a_second_old(self):
        for number in signal.SIGTERM, signal.SIGKILL:
            with self.subTest(number.name):
                self.run_here(
                    f"""
                    window = open_window()
                    render({number:d})
                    time.sleep(1)
                    os.kill(os.getpid(), {number:d})
                    """,
                    status=-number,
                )
                self.assertEqual(self.count_frames(), (number, number))

    def test_a_forked_child_writes_nothing(self):
        self.run_here("""
            window = open_window()
            for _ in range(5):
                render(2)
                if not os.fork():
                    sys.exit()
                os.wait()
            window.close()
        """)
        self.assertEqual(self.count_frames(), (10, 10))

    def test_a_full_disk_ends_the_captures_and_not_the_window(self):
        said = self.run_here("""
            import logging
            logging.basicConfig(stream=sys.stdout, format="%(message)s")
            signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
            window = open_window()
            render(3)
            time.sleep(1)
            resource.setrlimit(resource.RLIMIT_FSIZE, (20_001, 20_001))
            render(600)
            time.sleep(1)
            render(3)
            print(window.is_open)
            window.close()
        """)
        self.assertRegex(said, r"^(cannot write t\.(csv|json): File too large\n){2}True\n")
        rows, traced = self.count_frames()
        self.assertTrue(100 < rows < 600 and 3 <= traced < rows, (rows, traced))

    def test_a_pipes_reader_may_leave(self):
        said = self.run_here("""
            signal.signal(signal.SIGPIPE, signal.SIG_DFL)
            reading, writing = os.pipe()
            window = open_window(f"/dev/fd/{writing}", "/dev/null")
            render(3)
            signal.alarm(20)
            print(os.read(reading, 5))
            os.close(reading)
            render(3)
            window.close()
        """)
        self.assertEqual(said, "b'frame'\n")

    def test_a_program_that_it_starts_gets_none_of_the_files(self):
        said = self.run_here("""
            def list_inherited():
                return subprocess.check_output(["ls", "/proc/self/fd"], close_fds=False)
            baton.Window((8, 8), headless=True).close()
            for names in ("t.csv", "t.json"), ("/dev/null", f"/dev/fd/{os.pipe()[1]}"):
                before = list_inherited()
                with open_window(*names) as window:
                    render(1)
                    time.sleep(0.3)
                    print(list_inherited() == before)
        """)
        self.assertEqual(said, "True\nTrue\n")

    def test_a_window_that_cannot_open_leaves_older_files(self):
        said = self.run_here("""
            for name in "t.csv", "t.run.json":
                with open(name, "w") as file:
                    file.write("older")
            try:
                open_window(trace="no/t.json")
            except ValueError:
                print(*(open(name).read() for name in os.listdir()))
        """)
        self.assertEqual(said, "older older\n")

    def test_they_give_a_report(self):
        said = self.run_here("""
            with open_window() as window:
                for _ in range(5):
                    window.render(lambda frame: None)
            subprocess.run(["baton", "report", "t.csv"], check=True)
        """)
        self.assertRegex(said, r"^On frames with a pass at 8x8, the \w+ path takes")
