"""A chart's axis of numbers: round ticks, and the place of a value along it.

It computes in Decimal, since a float overflows on a span of 1e308 and prints 0.30000000000000004.
"""

import math
from collections.abc import Sequence
from decimal import Decimal

_MOST_STEPS = 6


class Axis:
    def __init__(self, values: Sequence[Decimal], *, from_zero: bool = False) -> None:
        low, high = min(values, default=Decimal(0)), max(values, default=Decimal(0))
        if from_zero:
            low, high = min(low, Decimal(0)), max(high, Decimal(0))
        size = max(abs(low), abs(high))
        if not size:
            high = Decimal(1)
        elif high - low <= size.scaleb(-9):  # Constant, as far as a label could show.
            low, high = low - size / 10, high + size / 10
        unit = Decimal(1).scaleb(((high - low) / _MOST_STEPS).adjusted())
        for factor in (1, 2, 5, 10, 20):
            step = unit * factor
            first, last = math.floor(low / step), math.ceil(high / step)
            if last - first <= _MOST_STEPS:
                break
        if all(value == value.to_integral_value() for value in values) and step < 1 < high - low:
            step, first, last = Decimal(1), math.floor(low), math.ceil(high)
        self.ticks = [step * count for count in range(first, last + 1)]
        self.labels = _labels(self.ticks, step.adjusted())

    def share(self, value: Decimal) -> float:
        """Return how far along the axis a value lies, from 0 at the first tick to 1 at the last."""
        return float((value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]))


def _labels(ticks: list[Decimal], step_power: int) -> list[str]:
    power = max(abs(ticks[0]), abs(ticks[-1])).adjusted()
    if -4 <= power < 7:
        grouping = "," if power > 3 else ""  # Years have no comma.
        labels = [f"{tick:{grouping}.{max(-step_power, 0)}f}" for tick in ticks]
    else:
        labels = [f"{tick.normalize():e}".replace("+", "") if tick else "0" for tick in ticks]
    return [label.replace("-", "−") for label in labels]
