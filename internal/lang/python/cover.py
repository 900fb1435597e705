"""Writes down the project's lines that each test runs. A test that hangs is stopped."""

import dis
import os
import sys
import time
from types import FrameType
from typing import Any, Dict, Optional, Set, Tuple

RIG = os.environ["DARN_RIG"]
LIMIT = float(os.environ["DARN_HANGS_AFTER"])
ours: Dict[str, bool] = {}
lines: Set[Tuple[str, int]] = set()
test: Optional[FrameType] = None
deadline = 0.0


def finish(outcome: str) -> None:
    global test
    with open(f"{RIG}/coverage", "a") as out:
        out.write(f"@@ {outcome}\n" + "".join(f"{file}:{line}-{line} 1\n" for file, line in lines))
    test = None
    lines.clear()


def on_call(frame: FrameType, event: str, argument: Any) -> Any:
    global test, deadline
    file = frame.f_code.co_filename
    if file not in ours:
        ours[file] = os.path.abspath(file).startswith(os.path.dirname(RIG)) and "-packages" not in file and not file.startswith("<")
    if ours[file] and test is None and frame.f_code.co_name.startswith("test"):
        test, deadline = frame, time.monotonic() + LIMIT
    return on_line if ours[file] and test is not None else None


def on_line(frame: FrameType, event: str, argument: Any) -> Any:
    lines.add((frame.f_code.co_filename, frame.f_lineno))
    if event == "return" and frame is test:
        last = dis.opname[frame.f_code.co_code[frame.f_lasti]]
        if not last.startswith(("YIELD", "RESUME")):
            named = os.environ.get("PYTEST_CURRENT_TEST", "").rpartition(" (")[0]
            finish("pass" if last.startswith("RETURN") or named and named not in os.environ["DARN_FAILING"].split("\n") else "fail")
    elif test is not None and time.monotonic() > deadline:
        finish("fail")
        os._exit(1)
    return on_line


sys.settrace(on_call)
