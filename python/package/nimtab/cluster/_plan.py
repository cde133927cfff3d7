"""A board's parts, and which of them can be solved next."""

from collections import deque

import numpy as np
from numpy.typing import NDArray


class Plan:
    """A part is known by its place in `ids`. It is ready once all that it needs are finished."""

    def __init__(
        self,
        ids: list[str],
        done: NDArray[np.bool_],
        counts: NDArray[np.uint32],
        needs: NDArray[np.uint32],
    ) -> None:
        """`needs` has the `counts[0]` parts that the first needs, then the second's, and so on."""
        self.ids, self.finished = ids, int(done.sum())
        needers = np.repeat(np.arange(len(ids), dtype=np.uint32), counts.astype(np.intp))
        open_needs = ~done[needs] & ~done[needers]
        needs, needers = needs[open_needs], needers[open_needs]
        order = np.argsort(needs, kind="stable")
        # The parts that wait for part i are _waiting[_starts[i] : _starts[i + 1]].
        self._waiting = needers[order]
        self._starts = np.searchsorted(needs[order], np.arange(len(ids) + 1))
        self._lacks = np.bincount(needers, minlength=len(ids))
        self._ready = deque(np.flatnonzero((self._lacks == 0) & ~done).tolist())

    def take(self, most: int) -> list[int]:
        """Up to `most` of the parts that are ready. None is given twice."""
        return [self._ready.popleft() for _ in range(min(most, len(self._ready)))]

    def finish(self, part: int) -> None:
        """Note that a part which was taken is solved."""
        waiting = self._waiting[self._starts[part] : self._starts[part + 1]]
        self._lacks[waiting] -= 1
        self._ready.extend(waiting[self._lacks[waiting] == 0].tolist())
        self.finished += 1
