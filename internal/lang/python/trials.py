"""Tries each candidate that a test reaches in a fork, from where the test first meets a switch to the test's end."""

import dis
import os
import re
import signal
import sys
import time
from types import FrameType
from typing import Any, Callable, Dict, List, Optional, Set

PASS, FAIL, SLOW = 0, 1, 2
RIG = os.environ["DARN_RIG"]
FOREIGN = re.compile(r"^<|-packages/|/bin/")
CALLERS = ("_callTestMethod", "pytest_pyfunc_call")  # of unittest and pytest. A test that is made at run time may have any name.
SETTINGS = {name: int(os.environ["DARN_" + name]) for name in ("FIRST", "LEAST", "TIMES", "WORKERS", "WORTH")}
# The milliseconds that each candidate still in the race has taken.
spent = {int(n): 0.0 for n in os.environ["DARN_PICKS"].split()}
current = 0
last_test: Optional[FrameType] = None
missed: Set[int] = set()  # those that have left a test failing
strays: Set[int] = set()
notes: List[str] = []
clock, open_file = time.monotonic, open  # a test may fake them


def pick(first: int, end: int) -> int:
    global last_test
    frame: Optional[FrameType] = sys._getframe(1)
    while frame is not None and frame is not last_test:
        frame = frame.f_back
    if frame is not None:
        return current
    test = test_frame(sys._getframe(1))
    if test is not None:
        last_test = test
        try_all(test)
        return pick(first, end)  # in a fork this is another function
    if first not in strays:
        strays.add(first)
        append("results.python", f"\ndarn! {first} {end}\n")
    return current


def probe(number: int, call: Callable[[], object]) -> None:
    try:
        value = repr(call())[:300]
    except Exception:
        return
    notes.append(f"darn? {number} {value}")


def test_frame(frame: Optional[FrameType]) -> Optional[FrameType]:
    """The outermost test on the stack, or else a script of the project."""
    found = None
    while frame is not None:
        code = frame.f_code
        is_script = frame.f_globals.get("__name__") == "__main__" and code.co_name == "<module>"
        is_called_as_test = frame.f_back is not None and frame.f_back.f_code.co_name in CALLERS
        if code.co_name.startswith("test") or is_called_as_test or is_script and found is None:
            if os.path.abspath(code.co_filename).startswith(os.path.dirname(RIG)) and not FOREIGN.search(code.co_filename):
                found = frame
        frame = frame.f_back
    return found


def returns(frame: FrameType) -> bool:
    """Whether a frame that ends does so without an exception."""
    return dis.opname[frame.f_code.co_code[frame.f_lasti]].startswith("RETURN")


def try_all(test: FrameType) -> None:
    """Return in each fork, and at last in the parent, as a candidate that does not hang."""
    global current
    name = f"{test.f_code.co_name} {os.getpid()} {clock()}"
    reached = f"reached.{os.getpid()}"
    append(reached, "")
    began = clock()
    child = start(test, name, 0, SETTINGS["FIRST"])
    if not child:
        return
    original = outcome_of(os.waitpid(child, 0)[1], 0, name)
    limit = SETTINGS["LEAST"] + (0 if original == SLOW else (clock() - began) * 1000) * SETTINGS["TIMES"]
    with open_file(f"{RIG}/{reached}", "r+") as file:
        switches = file.read()
        file.truncate(0)
    append("results.python", f"\n@@ 0 pass {name}\n{switches}")
    met = {n for first, end in re.findall(r"(\d+) (\d+)", switches) for n in range(int(first), int(end))}
    queue = [n for n in spent if n in met and (original != PASS or spent[n] < SETTINGS["WORTH"])]
    running: Dict[int, int] = {}
    passed: List[int] = []
    while queue or running:
        if queue and len(running) < SETTINGS["WORKERS"]:
            candidate = queue.pop(0)
            spent[candidate] -= clock() * 1000
            child = start(test, name, candidate, limit)
            if not child:
                return
            running[child] = candidate
            continue
        child, status = os.wait()
        candidate = running.pop(child, 0)
        if not candidate:
            continue
        spent[candidate] += clock() * 1000
        if outcome_of(status, candidate, name) == PASS:
            passed.append(candidate)
        elif original == PASS or candidate in missed:
            del spent[candidate]
        else:
            missed.add(candidate)
    if original == SLOW and not passed:
        os._exit(1)
    current = passed[0] if original == SLOW else 0


def outcome_of(status: int, candidate: int, name: str) -> int:
    """How a fork has ended. One that a signal ended could not say so itself."""
    if not os.WIFSIGNALED(status):
        return os.WEXITSTATUS(status)
    record(candidate, SLOW, name, "")
    return SLOW


def append(name: str, text: str) -> None:
    with open_file(f"{RIG}/{name}", "a", errors="replace") as file:
        file.write(text)


def record(candidate: int, outcome: int, name: str, text: str) -> None:
    append("results.python", f"\n@@ {candidate} {('pass', 'fail', 'slow')[outcome]} {name}\n{text}")


def start(test: FrameType, name: str, candidate: int, milliseconds: float) -> int:
    """Fork. The child goes on with the test, and ends with it."""
    reached = f"reached.{os.getpid()}"
    child = os.fork()
    if child:
        return child
    met: Set[int] = set()

    def meet(first: int, end: int) -> int:
        if first not in met:
            met.add(first)
            append(reached, f"darn@ {first} {end}\n")
        return 0

    globals()["pick"] = (lambda first, end: candidate) if candidate else meet  # a switch in a hot loop must cost little
    where = [""]

    def finish(outcome: int) -> None:
        record(candidate, outcome, name, "\n".join(where + notes))
        os._exit(outcome)

    def watch(frame: FrameType, event: str, argument: Any) -> Any:
        if event == "exception":
            trace = argument[2]
            while trace is not None:
                if trace.tb_frame.f_code.co_filename == frame.f_code.co_filename:
                    where[0] = f"{frame.f_code.co_filename}:{trace.tb_lineno}"
                trace = trace.tb_next
            if argument[0] is SystemExit and not argument[1].code:
                finish(PASS)
        elif event == "return" and not dis.opname[frame.f_code.co_code[frame.f_lasti]].startswith(("YIELD", "RESUME")):
            finish(PASS if returns(frame) else FAIL)
        return watch

    # Processor time is the limit. The alarm is for what waits, or never leaves C.
    signal.signal(signal.SIGPROF, lambda *_: finish(SLOW))
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.setitimer(signal.ITIMER_PROF, milliseconds / 1000)
    signal.setitimer(signal.ITIMER_REAL, milliseconds / 200 + 0.1)
    test.f_trace, test.f_trace_lines = watch, False
    sys.settrace(lambda frame, event, argument: watch if frame is test else None)
    return 0
