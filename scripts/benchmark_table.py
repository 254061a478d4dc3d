"""Time and peak memory of `load_table`, as Markdown rows for docs/benchmark.md.

python scripts/benchmark_table.py [ROWS]

Each file has a row number, four measurements and a label, and is read in a fresh process. The
peak is that whole process's, Python and pandas included. Linux or macOS.
"""

import resource
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from emlib import load_table

CASES = [
    ("CSV", 100_000),
    ("CSV", 1_000_000),
    ("CSV, decimal commas", 100_000),
    ("CSV, decimal commas", 1_000_000),
    ("xlsx", 100_000),
]


def write(kind: str, N: int, path: Path) -> None:
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(50, 10, (N, 4)).round(4), columns=list("abcd"))
    frame["kind"] = rng.choice(["setosa", "versicolor", "virginica"], N)
    if kind == "xlsx":
        frame.to_excel(path)
    else:
        frame.to_csv(path, **({} if kind == "CSV" else {"sep": ";", "decimal": ","}))


def read(N: int, path: Path) -> tuple[float, float]:
    began = time.perf_counter()
    data = load_table(path, labels="kind")
    seconds = time.perf_counter() - began
    assert data.X.shape == (N, 4)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return seconds, peak * (1 if sys.platform == "darwin" else 1024) / 1e6


def alone(job: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as process:
        return process.submit(job, *arguments).result()


if __name__ == "__main__":
    print("| file | rows | size | time | peak memory |\n|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for kind, N in CASES:
            if sys.argv[1:] not in ([], [str(N)]):
                continue
            path = Path(folder) / ("table.xlsx" if kind == "xlsx" else "table.csv")
            alone(write, kind, N, path)
            seconds, peak = alone(read, N, path)
            size = path.stat().st_size / 1e6
            print(
                f"| {kind} | {N:,} | {size:.0f} MB | {seconds:.1f} s | {peak:.0f} MB |", flush=True
            )
