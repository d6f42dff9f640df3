"""work.sml in NumPy, with the same arguments and output."""
import sys
import time
from collections.abc import Callable

import numpy as np

name, n, times = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
mixed = (np.arange(n) * 48271 + 11) % 2147483647
random = mixed * mixed % 2147483647
ints, places, flags = random % 100, random % n, random % 7 == 0
reals = ints.astype(float)
results = np.zeros(n, dtype=float if name in ("scan-real", "gather") else np.int64)


def scan_segments() -> None:
    np.cumsum(ints, out=results)
    np.subtract(results, np.maximum.accumulate((results - ints) * flags), out=results)


works: dict[str, Callable[[], object]] = {
    "scan-int": lambda: np.cumsum(ints, out=results),
    "scan-real": lambda: np.cumsum(reals, out=results),
    "scan-masked": lambda: np.cumsum(ints * flags, out=results),
    "scan-segments": scan_segments,
    "gather": lambda: np.take(reals, places, out=results, mode="wrap"),
}
work = works[name]
work()
began = time.perf_counter_ns()
for _ in range(times):
    work()
each = (time.perf_counter_ns() - began) / (times * n)
print(f"{each:.4f} {(results.astype(np.int64) % 1000).sum()}")
