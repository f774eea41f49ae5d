"""Run the long-memory race for ten seeds at several gaps, and record which cells learn.

Usage: python -m scripts.race_results
"""

from concurrent.futures import ProcessPoolExecutor

import msgspec

from webapp.memory.race import whole_race
from webapp.memory.results import FILE, Results
from webapp.memory.task import CELLS, Task

GAPS = [2, 5, 10, 20, 30, 50, 100]
SEEDS = range(10)


def main() -> None:
    tasks = [Task(gap=gap, seed=seed) for gap in GAPS for seed in SEEDS]
    found: Results = {gap: {kind: [] for kind in CELLS} for gap in GAPS}
    with ProcessPoolExecutor() as pool:
        for task, race in zip(tasks, pool.map(whole_race, tasks), strict=True):
            for kind, runner in zip(CELLS, race.runners, strict=True):
                found[task.gap][kind].append(runner.learned_at is not None)
    FILE.write_bytes(msgspec.json.encode(found) + b"\n")
    for gap, by_kind in found.items():
        print(gap, *(f"{kind} {sum(seeds)}" for kind, seeds in by_kind.items()))


if __name__ == "__main__":
    main()
