"""Writes down the marks that the program meets."""

import os
from typing import Dict, Set

write = os.write  # a test may fake it
trace = os.open(f"{os.environ['DARN_RIG']}/trace.{os.getpid()}", os.O_WRONLY | os.O_CREAT | os.O_APPEND)
met: Set[int] = set()
times: Dict[int, int] = {}


def hit(mark: int) -> None:
    if mark in met:
        return
    if mark % 2 == 0:
        met.add(mark)
    else:
        times[mark] = times.get(mark, 0) + 1
        if times[mark] > 500:
            return
        met.clear()
    write(trace, b"%d\n" % mark)
