"""Made-up records. They hardly ever repeat, so that no cache of rendered text is flattered."""

from __future__ import annotations

from random import Random

Run = dict[str, str | float]

_ONSETS = ("b", "k", "m", "s")
_RHYMES = ("a", "el", "i", "on", "ur")
_VOCABULARY = 6000
_CLASSES = ("demonstrated", "exploratory", "predicted", "proved", "replicated")


class Filler(Random):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self._vocabulary = [self._coin() for _ in range(_VOCABULARY)]

    def _coin(self) -> str:
        syllables = range(self.randint(1, 3))
        return "".join(self.choice(_ONSETS) + self.choice(_RHYMES) for _ in syllables)

    def words(self, count: int) -> str:
        return " ".join(self.choices(self._vocabulary, k=count))

    def sentences(self, count: int) -> str:
        return " ".join(
            f"{self.words(6).capitalize()} {self._ornament()} {self.words(7)}."
            for _ in range(count)
        )

    def _ornament(self) -> str:
        number = self.randrange(1000)
        match self.randrange(6):
            case 0:
                return rf"$\rho_{{{number}}} \ge K$"
            case 1:
                return f"`{self.words(1)}_{number}`"
            case 2:
                return f"**{self.words(2)}**"
            case 3:
                return f"{number / 1000:.3f}"
            case _:
                return self.words(self.randint(2, 3))

    def row(self, name: str) -> str:
        cells = (name, self.sentences(2), f"`[{self.choice(_CLASSES)}]`", self.sentences(1))
        return f"| {' | '.join(cells)} |"

    def erratum(self, name: str) -> str:
        return (
            f"## 2026-02-14. {name} {self.words(4)}\n\n"
            f"**Claimed.** {self.sentences(5)}\n\n"
            f"**Fault.** {self.sentences(5)}\n\n"
            f"**Correction.** {self.sentences(5)}"
        )

    def runs(self) -> list[Run]:
        return [
            {
                "sample": self.words(1),
                "cases": self.randrange(10, 10_000),
                "recall": self.randrange(10**6) / 10**6,
                "precision": self.randrange(10**6) / 10**6,
            }
            for _ in range(8)
        ]
