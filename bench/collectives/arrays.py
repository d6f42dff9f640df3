"""The operations of work.sml and files.sml in NumPy.

    arrays.py work SIZE
    arrays.py files SIDE FOLDER
"""
import os
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np


def measure(name: str, size: int, operation: Callable[[], Any],
            batches: int = 9, turns: int = 1) -> None:
    best = float("inf")
    for _ in range(batches):
        began = time.perf_counter_ns()
        for _ in range(turns):
            answer = operation()
        best = min(best, time.perf_counter_ns() - began)
    print(f"{name} {best / turns / size:.4f} {answer:.0f}")


def noise(size: int) -> np.ndarray:
    i = np.arange(size)
    return (i * i + 12345 * i) % 1000003


def work(size: int) -> None:
    ints = noise(size)
    reals, mask, starts = ints / 4, ints % 2 == 0, ints % 50 == 0
    ints_out, reals_out = np.zeros_like(ints), np.zeros_like(reals)

    def segmented(values: np.ndarray, out: np.ndarray) -> Any:
        """NumPy has no segmented scan: each start takes back the segment before it."""
        firsts = np.flatnonzero(starts)
        out[:] = values
        out[firsts[1:]] -= np.add.reduceat(values, firsts)[:-1]
        return np.cumsum(out, out=out)[-1]

    operations: dict[str, Callable[[], Any]] = {
        "sum-real": reals.sum,
        "sum-int": ints.sum,
        "max-real": reals.max,
        "greatest": reals.argmax,
        "masked-sum": lambda: np.multiply(reals, mask, out=reals_out).sum(),
        "count": lambda: np.count_nonzero(mask),
        "scan-real": lambda: np.cumsum(reals, out=reals_out)[-1],
        "scan-int": lambda: np.cumsum(ints, out=ints_out)[-1],
        "masked-scan": lambda: np.cumsum(np.multiply(ints, mask, out=ints_out), out=ints_out)[-1],
        "segmented-real": lambda: segmented(reals, reals_out),
        "segmented-int": lambda: segmented(ints, ints_out),
        "new-scan": lambda: np.cumsum(ints)[-1],
        "enumerate": lambda: np.cumsum(mask[:-1])[-1],
        "pack": lambda: len(np.compress(mask, reals)),
    }
    for name, operation in operations.items():
        measure(name, size, operation, turns=1 + 2000000 // (size + 10000))


def files(side: int, folder: str) -> None:
    ints = noise(side * side).reshape(side, side)
    reals = ints / 7

    def both(name: str, ending: str, store: Callable[[str], None],
             load: Callable[[str], np.ndarray]) -> None:
        path = f"{folder}/numpy-{name}.{ending}"

        def fresh_store() -> int:
            if os.path.exists(path):
                os.remove(path)
            store(path)
            return 0

        measure(f"store-{name}", side * side, fresh_store, batches=3)
        measure(f"load-{name}", side * side, lambda: load(path)[-1, -1], batches=3)

    both("csv-real", "csv", lambda path: np.savetxt(path, reals, "%.17g", ","),
         lambda path: np.loadtxt(path, delimiter=","))
    both("csv-int", "csv", lambda path: np.savetxt(path, ints, "%d", ","),
         lambda path: np.loadtxt(path, dtype=np.int64, delimiter=","))
    both("npy", "npy", lambda path: np.save(path, reals), np.load)


if sys.argv[1] == "work":
    work(int(sys.argv[2]))
else:
    files(int(sys.argv[2]), sys.argv[3])
