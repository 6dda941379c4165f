"""type_in.py PAGE STEP: does in this folder what one step of the tutorial tells its reader to.

It saves the files, makes the edits and runs the commands, except the last, which starts the
program. It prints that command, and then each text that the page says the program prints.
"""

import re
import subprocess
import sys
from pathlib import Path

BLOCK = re.MULTILINE | re.DOTALL  # For a pattern that spans a block of code.


def edit(name: str, place: str, lines: list[str]) -> None:
    """A reader has no line numbers, so the old lines must be in just one place: the named one."""
    old, new = (
        "\n" + "".join(f"{line[1:]}\n" for line in lines if not line.startswith(sign))
        for sign in "+-"
    )
    text = "\n" + Path(name).read_text()
    if text.count(old) != 1:
        sys.exit(f"{name} has these lines {text.count(old)} times:{old}")
    if place.startswith("in "):
        last_definition = text[: text.index(old)].split("\n}")[-1]
        if not re.search(rf"^(\w.*)?\b{place[3:]}\b", last_definition, re.MULTILINE):
            sys.exit(f"these lines of {name} are not {place}:{old}")
    Path(name).write_text(text.replace(old, new)[1:])


def follow(step: str) -> None:
    for name, code in re.findall(r"Save this as\s`(\S+)`:.*?^```\w+\n(.*?)^```", step, BLOCK):
        Path(name).write_text(code)
    for diff in re.findall(r"^```diff\n(.*?)^```", step, BLOCK):
        for hunk in re.split(r"^@@ ", diff, flags=re.MULTILINE)[1:]:
            heading, *lines = hunk.splitlines()
            name, place = heading.removesuffix(" @@").split(", ")
            edit(name, place, lines)

    prose = re.sub(r"^```.*?^```", "", step, flags=BLOCK)
    *build, start = re.findall(r"^    (.*)", prose, re.MULTILINE)
    subprocess.run(["bash", "-ec", "\n".join(build)], stdout=sys.stderr, check=True)
    print(start, *re.findall(r"prints\s`(.*?)`", prose), sep="\n")


if __name__ == "__main__":
    sections = Path(sys.argv[1]).read_text().split("\n## ")
    follow(next(section for section in sections if section.startswith(f"{sys.argv[2]}. ")))
