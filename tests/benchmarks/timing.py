"""Time alternatives in turn, so that a busy moment slows each of them alike."""

from statistics import median
from time import perf_counter


def side_by_side(title, contenders, repeats=5):
    """Print and return each contender's median seconds. The first one is the course's own."""
    for run in contenders.values():
        run()
    seconds = {name: [] for name in contenders}
    for _ in range(repeats):
        for name, run in contenders.items():
            start = perf_counter()
            run()
            seconds[name].append(perf_counter() - start)
    medians = {name: median(times) for name, times in seconds.items()}
    ours = next(iter(medians.values()))
    print(f"\n{title}")
    for name, time in medians.items():
        print(f"  {name:<44}{time * 1000:>11.2f} ms{time / ours:>9.2f} ×", flush=True)
    return medians
