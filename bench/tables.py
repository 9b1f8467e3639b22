"""The results, as Markdown tables."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from bench.measure import Timing


class Goal(NamedTuple):
    name: str
    ours: Timing
    other: Timing
    most: float


def print_times(corner: str, columns: Mapping[str, Mapping[str, Timing]]) -> None:
    print(f"\n| {corner} | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for name in dict.fromkeys(name for timings in columns.values() for name in timings):
        cells = (_cell(timings[name]) if name in timings else "" for timings in columns.values())
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def print_ratios(goals: Iterable[Goal], *, memory: bool = False) -> None:
    """A goal is for the wall time. The CPU time is the steadier on a busy machine."""
    heads = ["Wall", "CPU", *["Memory"] * memory, "At most"]
    print(f"\n| Ratio | {' | '.join(heads)} |\n|---|{'--:|' * len(heads)}")
    for name, ours, other, most in goals:
        wall, cpu = ours.seconds / other.seconds, ours.cpu / max(other.cpu, 0.01)
        weight = [ours.megabytes / other.megabytes] if memory else []
        cells = [f"{ratio:.2f}" for ratio in (wall, cpu, *weight)]
        verdict = f"{most:g}" + (", missed" if max([wall, *weight]) > most else "")
        print(f"| {name} | {' | '.join(cells)} | {verdict} |", flush=True)


def _cell(timing: Timing) -> str:
    weight = f", {timing.megabytes:,.0f} MB" if timing.megabytes else ""
    return f"{timing.seconds:.2f} s ({timing.cpu:.2f}){weight}"
