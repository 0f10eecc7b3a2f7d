"""Plans that are kept between calls, and the change from the quick kernels to a shape's own."""

from __future__ import annotations

import itertools
import threading
import time
from collections.abc import Hashable, Sequence
from typing import NamedTuple, Protocol

from . import _core
from ._devices import Effort, Process, defaults
from ._place import Array, Baked, Place

_EFFORTS = {"estimate": 1, "measure": 2, "quick": 3, "auto": 3}  # as in clFFT.ext.h


class Recipe(Hashable, Protocol):
    """All that a plan is made from."""

    def create(self, context: int, effort: int, /) -> _core.Plan: ...


def effort_of(effort: Effort | None) -> Effort:
    effort = defaults.effort if effort is None else effort
    if effort not in _EFFORTS:
        raise ValueError(f"effort must be 'auto', 'quick', 'estimate' or 'measure', and is {effort!r}")
    return effort


def baked(plan: _core.Plan, place: Place) -> Baked:
    return Baked(plan, *plan.bake(place.queue()))


class _Pace(NamedTuple):
    """Rough figures for a kind of device. They only decide when a bake is worth its time."""

    bake_seconds: float
    launch_seconds: float
    bytes_per_second: float  # of a quick pass, counting what it reads


_CPU_PACE, _GPU_PACE = _Pace(1.0, 20e-6, 3e9), _Pace(0.5, 5e-6, 200e9)
_MOST_QUICK_BYTES = 1 << 30  # beyond which the quick kernels' scratch would be a burden


class Runner:
    """A plan that starts with the quick kernels and gets its own once it has used a bake's time, unless it is pinned.

    So a shape never costs more than about twice what the better choice would have, had its future been known.
    """

    def __init__(self, recipe: Recipe, effort: Effort) -> None:
        self.recipe, self.effort = recipe, effort
        self.last_use = next(_clock)
        self.held_bytes = 0
        self._baked: Baked | None = None
        self._is_final = effort != "auto"
        self._used_seconds = 0.0
        self._baking = threading.Lock()

    def baked(self, place: Place) -> Baked:
        self.last_use = next(_clock)
        if self._baked is None:
            with self._baking:
                if self._baked is None:
                    return self._bake(place, self.effort)
        return self._baked

    def _bake(self, place: Place, effort: Effort) -> Baked:
        self._baked = result = baked(self.recipe.create(place.context, _EFFORTS[effort]), place)
        self.held_bytes = result.table_bytes + (0 if place.lends_scratch else result.scratch_bytes)
        trim()
        return result

    def next_plan(self, place: Place, data_bytes: int) -> Baked:
        """The plan for one more run, which is counted."""
        if self._is_final:
            return self.baked(place)
        pace = _CPU_PACE if place.is_cpu else _GPU_PACE
        # While one thread bakes, the others go on with the quick plan.
        if self._used_seconds >= pace.bake_seconds and self._baking.acquire(blocking=False):
            try:
                self._is_final = True
                self._bake(place, "estimate")
            finally:
                self._baking.release()
        plan = self.baked(place)
        if not place.waits:  # to measure would be to wait
            self._used_seconds += plan.passes * (pace.launch_seconds + data_bytes / pace.bytes_per_second)
        return plan

    def run(self, place: Place, inputs: Sequence[Array], output: Array, is_blank: bool, data_bytes: int) -> None:
        if self._baked is None and not self._is_final and data_bytes > _MOST_QUICK_BYTES:
            self.effort, self._is_final = "estimate", True
        plan = self.baked(place)
        if not keep_if_captured(place, plan):
            plan = self.next_plan(place, data_bytes)
        start = time.perf_counter()
        place.run(plan, inputs, output, is_blank)
        if place.waits:
            self._used_seconds += time.perf_counter() - start


_runners: dict[Hashable, Runner] = {}
_captured: dict[int, _core.Plan] = {}  # a CUDA graph may launch their kernels at any time, so they are never freed
_changing = threading.Lock()
_clock = itertools.count(1)


def keep_if_captured(place: Place, plan: Baked) -> bool:
    if is_capturing := place.is_capturing():
        _captured[id(plan.plan)] = plan.plan
    return is_capturing


def runner_for(place: Place, recipe: Recipe, effort: Effort) -> Runner:
    key = (place.key, recipe, effort)
    runner = _runners.get(key)
    if runner is None:
        with _changing:
            runner = _runners.setdefault(key, Runner(recipe, effort))
    return runner


def trim() -> None:
    """Drops the plans that were used longest ago. A thread that is running one keeps it until it is done."""
    dropped = []  # they are destroyed outside the lock, since that may wait for the device
    with _changing:
        held = sum(runner.held_bytes for runner in _runners.values())
        if len(_runners) <= defaults.most_plans and held <= defaults.most_bytes:
            return
        for key in sorted(_runners, key=lambda key: _runners[key].last_use)[:-1]:
            if len(_runners) > defaults.most_plans or held > defaults.most_bytes:
                dropped.append(_runners.pop(key))
                held -= dropped[-1].held_bytes


class CacheInfo(NamedTuple):
    """What the cache of plans holds."""

    plans: int
    bytes: int


def cache_info() -> CacheInfo:
    """The number of cached plans, and the device memory that they hold. `clfft.defaults` has the bounds."""
    runners = list(_runners.values())
    return CacheInfo(len(runners), sum(runner.held_bytes for runner in runners))


def clear_cache() -> None:
    """Frees the cached plans. The compiled programs on disk stay."""
    if not Process.is_forked:
        with _changing:
            dropped = list(_runners.values())
            _runners.clear()
        dropped.clear()
