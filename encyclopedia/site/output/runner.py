"""Spreads jobs over the cores."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, takewhile
from typing import TYPE_CHECKING

from encyclopedia.site.jobs import Job
from encyclopedia.site.output.staging import Outcome, Stager
from encyclopedia.site.plan import warm_up
from encyclopedia.site.theme import Theme
from encyclopedia.support.workers import WorkerPool, start_method

if TYPE_CHECKING:
    from concurrent.futures import Future

_BATCH = 32
# With fewer jobs than this for each worker, starting it takes longer than it saves.
_WORTHWHILE_JOBS = 48
_EARLY_FORK, _EARLY_SPAWN = 300, 2000  # entries

_theme: Theme


class JobRunner(WorkerPool):
    """The workers of one build. Until they are started, jobs run in this process."""

    def __init__(self, theme: Theme, most: int, entries: int) -> None:
        super().__init__(min(most, max(2, entries // _WORTHWHILE_JOBS)), partial(_prepare, theme))
        self.theme, self._entries = theme, entries

    def start_early(self, *, cold: bool) -> None:
        if self.most > 1 and _worth_starting_early(self._entries):
            # Most rebuilds have work for just one, and the others would slow the gathering.
            self.start(self.most if cold else 1)

    def run(self, stager: Stager, jobs: Iterable[Job]) -> Iterator[Outcome]:
        """Return the outcome of each job, in order. All of `jobs` is read before this returns."""
        batches: list[list[Job]] = []
        futures: list[Future[list[Outcome]]] = []
        count = 0
        for batch in _batches(jobs):
            batches.append(batch)
            count += len(batch)
            if count >= 2 * _WORTHWHILE_JOBS and self.most > max(self.size, 1):
                self.start(self.most)
                futures = list(takewhile(lambda future: not future.cancelled(), futures))
            if self.size:
                futures += [self.submit(_run, stager, due) for due in batches[len(futures) :]]
        if not self.size:
            return chain.from_iterable(stager.run(self.theme, batch) for batch in batches)
        return chain.from_iterable(future.result() for future in futures)


def _worth_starting_early(entries: int) -> bool:
    """Return whether a worker can load all its code while the records are gathered."""
    return entries >= _EARLY_SPAWN or (entries >= _EARLY_FORK and start_method() == "fork")


def _batches(jobs: Iterable[Job]) -> Iterator[list[Job]]:
    """Group the entries' jobs, which are small. Any other job may be large, and goes alone."""
    batch: list[Job] = []
    for job in jobs:
        if batch and not (job.entry and len(batch) < _BATCH):
            yield batch
            batch = []
        if job.entry:
            batch.append(job)
        else:
            yield [job]
    if batch:
        yield batch


def _prepare(theme: Theme) -> None:
    global _theme
    _theme = theme
    warm_up(theme)


def _run(stager: Stager, batch: list[Job]) -> list[Outcome]:
    return stager.run(_theme, batch)
