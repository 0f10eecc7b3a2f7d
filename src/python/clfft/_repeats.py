"""A short way for a call that has been made before on a GPU, where the host takes longer than a small transform does.

If a call only allocates its result and runs a plan, then so does a later one with the same arguments, on an array that
lies in the same way. DLPack tells how it lies in one step.
"""

from __future__ import annotations

import functools
import os
import weakref
from collections.abc import Callable, Hashable

import numpy as np

from . import _core
from ._cache import Runner
from ._cuda import Capsule, Cuda
from ._layout import Layout
from ._place import Array

_MOST_REPEATS = 1024
# So little is left to the plan. It is mostly counters, which in a caller's scratch would take a launch to clear.
_MOST_OWN_SCRATCH = 1 << 16


@functools.lru_cache(maxsize=_MOST_REPEATS)
def _scratch_allocator(place: Cuda, size: int) -> Callable[[], Array]:
    return place.allocator((size,), np.dtype(np.uint8))


class _Repeat:
    def __init__(self, place: Cuda, layout: Layout, runner: Runner) -> None:
        self._place, self._data_bytes = place, layout.data_bytes
        self._allocate = place.allocator(layout.out_shape, layout.out_type)
        self._runner = weakref.ref(runner)  # the cache stays free to drop it

    def run(self, source: Capsule) -> Array | None:
        place, runner = self._place, self._runner()
        stream = place.stream()
        if runner is None or (stream and place.is_capturing()):
            return None
        baked = runner.next_plan(place, self._data_bytes)
        result, scratch = self._allocate(), None
        if baked.scratch_bytes > _MOST_OWN_SCRATCH:
            scratch = place.exported(_scratch_allocator(place, baked.scratch_bytes)())
        baked.plan.transform(stream, source, place.exported(result), scratch)
        return result


_places: dict[type, Cuda] = {}  # any one for each class of array
_repeats: dict[Hashable, _Repeat] = {}
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_places.clear)


def repeated(call: Hashable, x: Array) -> Array | None:
    """The result, or None if the call must take the long way."""
    place = _places.get(x.__class__)
    if place is None or (source := place.exported_if_plain(x)) is None:
        return None
    repeat = _repeats.get((call, x.__class__, _core.signature(source)))
    return None if repeat is None else repeat.run(source)


def remember(call: Hashable, x: Array, place: Cuda, layout: Layout, runner: Runner) -> None:
    if (source := place.exported_if_plain(x)) is None:
        return
    if len(_repeats) >= _MOST_REPEATS:
        _repeats.clear()
    _places[x.__class__] = place
    _repeats[call, x.__class__, _core.signature(source)] = _Repeat(place, layout, runner)
