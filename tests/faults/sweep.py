"""Makes each call that can fail do so, one at a time, and checks how the program takes it.

usage: sweep.py SOURCE_FOLDER FAULTS_BUILD_FOLDER [PART_OF_A_SCENARIO'S_NAME]

A first run of each scenario lists its failure points (see points.h), and then each point gets a
run of its own. It needs the stand-in driver, and an X display.
"""

import os
import re
import shlex
import struct
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

SOURCE, BUILD = (Path(argument).resolve() for argument in sys.argv[1:3])
PICTURE = "small.ppm"
RENDER = f"baton render {PICTURE} --size 9x7 --verify"
BENCH = "baton bench --size 9x7 --rounds 1"
NO_GRAPHICS = "VK_DRIVER_FILES=/none __EGL_VENDOR_LIBRARY_FILENAMES=/none DISPLAY="

# $SCRIPT is as in script.c.
SCENARIOS = {
    "library": "tour",
    **{f"view on {path}": f"view_tour {path}" for path in ("vulkan", "gl", "cpu")},
    **{f"view's window on {path}": f"view_tour window {path}" for path in ("vulkan", "gl", "copy")},
    "served view": "BATON_SERVE=0 view_tour window cpu",
    "served": f"baton {PICTURE} --size 64x48 --frames 1 --path cpu --serve 0",
    "vulkan": f"SCRIPT=rp {RENDER} --path vulkan --blur box:1",
    "inline": f"SCRIPT=rp {RENDER} --path inline",
    "copy": f"SCRIPT=rp {RENDER} --path copy",
    "cpu": f"SCRIPT=ropr {RENDER} --path cpu",
    "gl": f"SCRIPT=rp {RENDER} --path gl",
    "gl again": f"{RENDER} --path gl --frames 3",
    "auto": f"SCRIPT=e {RENDER} --lut small.cube --timings t.csv --trace t.json -o o.jpg",
    "results": f"{RENDER} --path cpu --frames 3 --report r.html --json r.json",
    "report": "baton report small.csv --report r.html --json r.json",
    "scene": "baton render --size 9x7 --path cpu --validate",
    "scene on gl": "baton render --size 9x7 --path gl",
    "graph": f"{RENDER} --frames 4 --graph --json r.json --isolate priority",
    "graph beside": f"{RENDER} --frames 4 --graph --fps 100 --background 10",
    "sharing": f"SCRIPT=i {RENDER} --fps 500 --background 10 --sync-domains --isolate green:8",
    "kernel": f"SCRIPT=k {RENDER} --kernel kernel.cu",
    "window": f"baton {PICTURE} --size 64x48 --frames 2 --vsync off --path cpu",
    "read-back": f"baton {PICTURE} --size 64x48 --frames 1 --path cpu --present readback --hud off",
    "hdr": "baton render small.hdr --path cpu",
    "png": f"baton render {SOURCE}/docs/stages.png --size 128x64 --path cpu",
    "jpeg": f"baton render {SOURCE}/docs/scene.jpg --size 9x7 --path cpu",
    "tiff to exr": "baton render small.tif --path cpu --blur box:1 --bloom 0.5 -o o.exr",
    "bench": f"{BENCH} --frames 1 --path vulkan --workload plain",
    "bench kernels": f"{BENCH} kernels",
    "doctor": f"{NO_GRAPHICS} baton doctor --json",
}


def tiff_of_one_pixel():
    """Grey, half transparent, with a profile that is of no use."""
    short = {256: 1, 257: 1, 258: 8, 262: 1, 273: 8, 277: 2, 279: 2, 338: 2}
    entries = [struct.pack("<HHII", tag, 3, 1, value) for tag, value in short.items()]
    entries.append(struct.pack("<HHII", 34675, 7, 4, 0))
    return (
        b"II*\0\x0a\0\0\0\x80\x80" + struct.pack("<H", len(entries)) + b"".join(entries) + bytes(4)
    )


# Every run finds these in its folder.
INPUTS = {
    "kernel.cu": b"float3 shade(float2 at, Image input, float) { return input.sample(at); }",
    "small.cube": b"LUT_1D_SIZE 2\n0 0 0\n1 1 1\n",
    "small.csv": b"frame,path,width,height,start_us,frame_us,cpu_us,render_us,post_us,handoff_us,"
    b"present_us,latency_us\n0,cpu,9,7,0,,1,1,1,1,1,5\n1,cpu,9,7,6,6,1,1,1,1,1,5\n",
    "small.run.json": b'{"format": 1, "arguments": ["render"], "options": {"in_flight": 2}}',
    "small.hdr": b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\x80\x80\x80\x80",
    "small.tif": tiff_of_one_pixel(),
    "small.ppm": b"P3 2 1 255 10 20 30 200 150 100\n",
}

# The outermost of these on the stack decides. With none, it is start-up.
PHASES = {
    "change_size": "resize",
    "change_path": "switch",
    "change_on_this_path": "change",
    "run_open_picture": "change",
    "engine_make_frame": "frame",
    "engine_finish": "frame",
    "run_close": "shutdown",
    "destroy_all": "shutdown",
}

# Two points are one if they agree in their phase, and in this many callers.
CALLERS_THAT_COUNT = 3

# What the program does without, and says nothing of: its pixels must still be right.
DISPENSABLE = [
    # Probes. What needs CUDA says so if it fails.
    "cuda_index_of|cuda_has_device|cuda_current_device|newest_major",
    "offers",  # Names for debuggers.
    "gpu_host_buffer_import",  # The copy path copies once more.
    "parallel_rows|compile_if_changed",  # A thread: there is one fewer, or it is tried again.
    "add_device|start_driver|adapter_can_export_image",  # The doctor reports a fact as unknown.
]

# Call sites that no scenario can reach, as patterns for "FILE CALL".
OUT_OF_REACH = [
    "interop/src/platform_windows.c",
    "app/.*/?windows/",
    "app/commands/bench/npp.c",  # NPP needs a real driver.
    "app/(stages/present/gl_shared|gpu/posix/platform).c",  # llvmpipe imports no semaphores.
    # These come only after a first failure.
    r"app/stages/(cuda_stage|isolation/background)\.c cuStream(Query|Synchronize)",
    "app/view/cuda_event.c cuStreamSynchronize",
    "app/paths/vulkan.c vk(GetSemaphoreCounterValue|SignalSemaphore)",
    "app/view/cuda_converter.c cuDeviceGetAttribute",  # Only for managed memory.
    *(["kernels/reference/parallel.c"] if os.cpu_count() == 1 else []),
]

CALL_SITE = re.compile(
    r"(?<!#define )\b(?:VK|VK_CREATE|CU|GREEN|ASK|NVRTC)\((\w+),"
    r"|\bBATON_(?:VK|CU)\([^,]+,\s+(\w+),"
    r"|\b(malloc|calloc|realloc|aligned_alloc|pthread_create|(?:vk|cu)[A-Z]\w+)\("
)


@dataclass(frozen=True)
class Caller:
    function: str
    file: str
    line: int


@dataclass
class Point:
    scenario: str
    number: str
    call: str
    callers: list  # The innermost first.

    def is_under(self, pattern):
        return any(re.fullmatch(pattern, caller.function) for caller in self.callers)

    def is_wanted(self):
        """The doctor's trials repeat the other scenarios, in processes that never clean up."""
        if self.scenario == "doctor":
            return self.call.startswith("cu") and self.is_under("survey_cuda")
        return not self.is_under("__gcov_exit")

    def phase(self):
        phases = [PHASES[each.function] for each in self.callers if each.function in PHASES]
        return phases[-1] if phases else "start-up"


@dataclass
class Outcome:
    status: int
    said: str
    files: dict


def program_of(scenario):
    first = next(word for word in SCENARIOS[scenario].split() if "=" not in word)
    return BUILD / (first if first.endswith("tour") else "checked/baton")


def run(scenario, **variables):
    words = shlex.split(SCENARIOS[scenario])
    while "=" in words[0]:
        variables.update([words.pop(0).split("=")])
    with tempfile.TemporaryDirectory() as folder:
        for name, contents in INPUTS.items():
            Path(folder, name).write_bytes(contents)
        done = subprocess.run(
            [program_of(scenario), *words[1:]],
            cwd=folder,
            env={**os.environ, "PICTURE": PICTURE, **variables},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=120,
            check=False,
        )
        files = {file.name: file.read_bytes() for file in Path(folder).iterdir()}
    return Outcome(done.returncode, done.stdout.decode(errors="replace"), files)


def name_callers(program, addresses):
    """A return address is just past its call."""
    questions = "".join(f"{int(address) - 1:x}\n" for address in addresses)
    lines = subprocess.check_output(["addr2line", "-fe", program], input=questions, text=True)
    places = re.findall(r"(.*)\n(.*):(\d*).*\n", lines)
    return {
        address: Caller(function, file.removeprefix(f"{SOURCE}/"), int(line or 0))
        for address, (function, file, line) in zip(addresses, places, strict=True)
    }


def survey(scenario, scratch):
    """Gives a run in which nothing fails, and its points."""
    listing = scratch / f"{scenario}.points"
    outcome = run(scenario, FAULT_POINTS=str(listing))
    if outcome.status != 0 and scenario != "doctor":  # It finds the graphics missing.
        sys.exit(f"{scenario} fails by itself:\n{outcome.said}")
    rows = [line.split() for line in listing.read_text().splitlines()]
    names = name_callers(program_of(scenario), list({each for row in rows for each in row[2:]}))
    is_rig = re.compile(r"tests/(stand_in/gate|faults/(points|\w+_calls))\.c").fullmatch
    return outcome, [
        Point(
            scenario, number, call, [names[each] for each in stack if not is_rig(names[each].file)]
        )
        for number, call, *stack in rows
    ]


def words_for(call):
    """What a message must hold."""
    if call.startswith(("vk", "glfw", "cu", "nvrtc")):
        return [call, "OUT_OF_"]
    return [{"fcntl": "Too many open files", "pthread_create": "thread"}.get(call, "memory")]


def fault_in(outcome, point, healthy):
    """What is wrong with how a run took its failure, or None."""
    if outcome.status not in (0, 1, 3) or re.search(
        "stand-in:|Sanitizer|runtime err", outcome.said
    ):
        return f"it crashed, leaked or misused a driver (status {outcome.status})"
    if "fault: 0 Vulkan objects are left" not in outcome.said:
        return "it left Vulkan objects, or never finished its teardown"
    if any(name.startswith(".") for name in outcome.files):
        return "it left a temporary file"
    if all(word in outcome.said for word in words_for(point.call)):
        return None
    if outcome.status != healthy.status or not any(point.is_under(each) for each in DISPENSABLE):
        return "no message names the call and the cause"
    if outcome.files.get("baton.png") != healthy.files.get("baton.png"):
        return "its picture is wrong"
    return None


def try_point(point, healthy):
    """Says whether it was reached, and what was wrong."""
    # CUDA's objects can only be destroyed in their context, and they end with it.
    loses_context = re.fullmatch("cuCtx(Push|Set)Current", point.call) and point.is_under(
        r".*_(destroy|release|drop|close)"
    )
    forgives = "1" if loses_context else "0"
    outcome = run(point.scenario, FAULT_AT=point.number, STAND_IN_FORGIVES_LEAKS=forgives)
    if "fault: injected" not in outcome.said:  # It depends on timing.
        return False, None
    fault = fault_in(outcome, point, healthy[point.scenario])
    if not fault:
        return True, None
    stack = " < ".join(f"{each.function}:{each.line}" for each in point.callers)
    return True, (
        f"{point.call} in {stack}: {fault}\n"
        f"  FAULT_AT={point.number} {SCENARIOS[point.scenario]}\n{outcome.said[:3000]}"
    )


def sites_missed(tried):
    """The calls in the source that can fail, and were never made to."""
    fallible = {point.call for point in tried}
    places = {(p.call.removeprefix("nvrtc"), p.callers[0].file, p.callers[0].line) for p in tried}
    for part in ("app", "interop", "kernels"):
        for file in sorted(SOURCE.glob(f"{part}/**/*.c")):
            name, text = str(file.relative_to(SOURCE)), file.read_text()
            for match in CALL_SITE.finditer(text):
                call, line = match[match.lastindex], text.count("\n", 0, match.start()) + 1
                is_excused = any(re.match(each, f"{name} {call}") for each in OUT_OF_REACH)
                can_fail = (match.lastindex < 3 or call in fallible) and not is_excused
                # A call's line may be given as the first of its statement.
                if can_fail and not any((call, name, line - up) in places for up in range(3)):
                    yield f"{name}:{line}: no scenario reaches {call}"


def sweep(scenarios, scratch, pool):
    healthy, distinct = {}, {}
    for name, (outcome, points) in zip(
        scenarios, pool.map(lambda s: survey(s, scratch), scenarios)
    ):
        healthy[name] = outcome
        for point in filter(Point.is_wanted, points):
            key = (point.call, point.phase(), *point.callers[:CALLERS_THAT_COUNT])
            distinct.setdefault(key, []).append(point)

    def try_until_reached(alike):
        for point in alike:
            is_reached, fault = try_point(point, healthy)
            if is_reached:
                return point, fault
        return None, None

    results = list(pool.map(try_until_reached, distinct.values()))
    return [point for point, _ in results if point], [fault for _, fault in results if fault]


def main():
    scenarios = [name for name in SCENARIOS if "".join(sys.argv[3:]) in name]
    cores = len(os.sched_getaffinity(0))
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(cores) as pool:
        tried, faults = sweep(scenarios, Path(scratch), pool)
    if len(scenarios) == len(SCENARIOS):
        faults += sites_missed(tried)

    phases = ", ".join(
        f"{count} in {phase}" for phase, count in Counter(p.phase() for p in tried).items()
    )
    sites = len({(point.call, point.callers[0]) for point in tried})
    print(*faults, sep="\n")
    print(
        f"{len(tried)} failure points tried, at {sites} call sites: {phases}; {len(faults)} faults"
    )
    return 1 if faults or not tried else 0


sys.exit(main())
