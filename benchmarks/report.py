"""Print results as Markdown, and time things."""

import time
from collections.abc import Callable

import pandas as pd


def show(title: str, rows) -> None:
    table = pd.DataFrame(rows)
    lines = [list(table.columns), ["---"] * table.shape[1], *table.itertuples(index=False)]
    print(f"\n### {title}\n")
    for line in lines:
        cells = ("" if pd.isna(c) else f"{c:.3f}" if isinstance(c, float) else str(c) for c in line)
        print("|", " | ".join(cells), "|", flush=True)


def seconds(
    work: Callable[[], object], repeats: int = 3, clock: Callable[[], float] = time.perf_counter
) -> float:
    """The shortest of some runs."""
    times = []
    for _ in range(repeats):
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)
