"""What the operators share: their types, their plans, and runs that Ctrl-C can stop."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from operator import index
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from .. import _core
from .._arrays import locate, locate_all
from .._cache import baked, keep_if_captured, runner_for
from .._devices import Device
from .._place import FLOAT32, FLOAT64, Array, Baked, DType, Place, floating

INT32, INT64, UINT8 = np.dtype(np.int32), np.dtype(np.int64), np.dtype(np.uint8)

Creator = Callable[[int, Mapping[str, Any]], _core.Plan]


def _check_detached(place: Place, x: Array, name: str) -> None:
    if place.tracks(x):
        raise ValueError(f"{name} requires a gradient, and the operators have none: detach it")


def operands(device: Device | int | None, is_given: bool = True, /, **given: Array) -> tuple[Place, list[Array]]:
    place, arrays = locate_all(device, is_given, **given)
    for name, x in zip(given, arrays, strict=True):
        if x is not None:
            _check_detached(place, x, name)
    return place, arrays


def real_type(place: Place, *arrays: Array) -> DType:
    types = [floating(place.view(x).dtype) for x in arrays if x is not None]
    if any(dtype.kind == "c" for dtype in types):
        raise TypeError("this operator takes real arrays only")
    return FLOAT64 if FLOAT64 in types else FLOAT32


def precision(dtype: DType) -> int:
    return 2 if dtype == FLOAT64 else 1  # as in clFFT.h


def positive(value: int, name: str) -> int:
    """In a descriptor, 0 would stand for the default."""
    if index(value) < 1:
        raise ValueError(f"{name} must be at least 1, and is {value}")
    return index(value)


def check_rank(x: Array, name: str, rank: int, or_more: bool = False) -> None:
    if len(x.shape) < rank or (len(x.shape) > rank and not or_more):
        wanted = f"{'at least ' if or_more else ''}{rank} dimension{'s' if rank > 1 else ''}"
        raise ValueError(f"{name} must have {wanted}, and has the shape {tuple(x.shape)}")


def on_host(x: Array, dtype: DTypeLike, name: str, rank: int = 1) -> Array:
    """An array of a descriptor. A conversion to integers must change no value."""
    if hasattr(x, "shape") and not isinstance(x, np.ndarray):
        place, x = locate(x, None)
        _check_detached(place, x, name)
        x = place.to_host(x)
    given = np.asarray(x)
    check_rank(given, name, rank)
    if given.size and given.dtype.kind not in "biuf":
        raise TypeError(f"{name} must hold real numbers, and holds {given.dtype}")
    with np.errstate(invalid="ignore"):
        result = np.asarray(given, dtype, order="C")
    if result.dtype.kind != "f" and result.dtype != given.dtype and not np.array_equal(result, given):
        limits = np.iinfo(result.dtype)
        raise ValueError(f"{name} must hold whole numbers from {limits.min} to {limits.max}")
    return result


def joined(rows: Sequence[Array], dtype: DTypeLike, name: str) -> tuple[Array, Array]:
    """Rows of any lengths, one after the other: where each starts and the last ends, and their elements."""
    arrays = [on_host(row, dtype, f"each of {name}") for row in rows]
    if not arrays:
        raise ValueError(f"there are no {name}")
    return np.cumsum([0] + [len(row) for row in arrays], dtype=np.uint64), np.concatenate(arrays)


class _OperatorRecipe(NamedTuple):
    creator: Creator
    fields: tuple[tuple[str, Any], ...]

    def create(self, context: int, effort: int) -> _core.Plan:
        return self.creator(context, dict(self.fields))


def plan_for(place: Place, creator: Creator, **fields: Any) -> Baked:
    """It is cached, unless it holds the caller's arrays."""
    if any(isinstance(value, np.ndarray) for value in fields.values()):
        return baked(creator(place.context, fields), place)
    return runner_for(place, _OperatorRecipe(creator, tuple(fields.items())), "estimate").baked(place)


def _slices(steps: int, place: Place, stopped: threading.Event) -> Iterator[tuple[int, int]]:
    """They grow until one takes a fifth of a second. How the steps are divided changes no bit of the result."""
    first, count = 0, 1
    while first < steps and not stopped.is_set():
        start = time.perf_counter()
        yield first, min(count, steps - first)
        first += count
        if first < steps:
            place.wait()
            count = max(1, int(count * min(8, 0.2 / (time.perf_counter() - start))))


def run(
    place: Place,
    plan: Baked,
    arrays: Sequence[Array],
    written: Sequence[int],
    alpha: float = 0,
    beta: float = 0,
) -> None:
    """`arrays` are the operator's buffers, and `written` the positions of its results among them."""
    stopped = threading.Event()

    def work() -> None:
        memories = [place.memory(x) for x in arrays]
        whole = keep_if_captured(place, plan)
        for first, count in [(0, 0)] if whole else _slices(plan.steps, place, stopped):
            place.enqueue(plan, arrays, memories, _core.Numbers(alpha, beta, first, count))
        for position in written:
            place.collect(arrays[position], memories[position])

    if not place.waits:
        work()
        return

    # A thread that waits for the driver hears no signal, so another waits. It also keeps the arrays until the device
    # has done with them.
    outcome: Future[None] = Future()

    def work_and_report() -> None:
        try:
            try:
                work()
            finally:
                place.wait()
            outcome.set_result(None)
        except Exception as error:
            outcome.set_exception(error)

    try:
        threading.Thread(target=work_and_report, name="clfft operator", daemon=False).start()
        outcome.result()
    finally:
        stopped.set()
