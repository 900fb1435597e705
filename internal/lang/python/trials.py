"""Tries each candidate in a fork, from where a test first reaches the switch to the test's end."""

import dis
import itertools
import os
import re
import signal
import sys
import time
from types import FrameType
from typing import Any, Callable, List, Optional

PASS, FAIL, SLOW = 0, 1, 2
RIG = os.environ["DARN_RIG"]
FOREIGN = re.compile(r"^<|-packages/|/bin/")
candidates = [int(n) for n in os.environ["DARN_PICKS"].split()]
current = 0
forked = False
last_test: Optional[FrameType] = None
notes: List[str] = []


def pick() -> int:
    global last_test
    if not forked:
        test = test_frame(sys._getframe(1))
        if test is not None and test is not last_test:
            last_test = test
            try_all(test)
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
        own = os.path.abspath(code.co_filename).startswith(os.path.dirname(RIG)) and not FOREIGN.search(code.co_filename)
        if own and (code.co_name.startswith("test") or is_script and found is None):
            found = frame
        frame = frame.f_back
    return found


def returns(frame: FrameType) -> bool:
    """Whether a frame that ends does so without an exception."""
    return dis.opname[frame.f_code.co_code[frame.f_lasti]].startswith("RETURN")


def try_all(test: FrameType) -> None:
    """Return in each fork, and at last in the parent, as a candidate that does not hang."""
    global current
    began = time.monotonic()
    child = start(test, 0, int(os.environ["DARN_FIRST"]))
    if not child:
        return
    original = os.waitpid(child, 0)[1] >> 8
    took = 0 if original == SLOW else (time.monotonic() - began) * 1000
    limit = int(os.environ["DARN_LEAST"]) + took * int(os.environ["DARN_TIMES"])
    running: dict[int, int] = {}
    passed: list[int] = []
    queue = list(candidates)
    while queue or running:
        if queue and len(running) < int(os.environ["DARN_WORKERS"]):
            candidate = queue.pop(0)
            child = start(test, candidate, limit)
            if not child:
                return
            running[child] = candidate
            continue
        child, status = os.wait()
        candidate = running.pop(child, 0)
        if os.WIFSIGNALED(status):
            record(candidate, SLOW, test, "")
        if status == PASS:
            passed.append(candidate)
        elif original == PASS and candidate:
            candidates.remove(candidate)
    if not candidates or original == SLOW and not passed:
        os._exit(1)
    current = passed[0] if original != PASS and passed else 0


def record(candidate: int, outcome: int, test: FrameType, text: str) -> None:
    with open(f"{RIG}/results.python", "a", errors="replace") as results:
        results.write(f"\n@@ {candidate} {('pass', 'fail', 'slow')[outcome]} {test.f_code.co_name} {run_of(test)}\n{text}")


def run_of(test: FrameType) -> str:
    """Tell the runs of one test function apart."""
    return os.environ.get("PYTEST_CURRENT_TEST", str(id(test))).replace("\n", " ")


def start(test: FrameType, candidate: int, milliseconds: float) -> int:
    """Fork. The child goes on with the test, and ends with it."""
    global current, forked
    child = os.fork()
    if child:
        return child
    current, forked = candidate, True
    globals()["pick"] = itertools.repeat(candidate).__next__  # a switch in a hot loop must cost little
    where = [""]

    def finish(outcome: int) -> None:
        record(candidate, outcome, test, "\n".join(where + notes))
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
