"""Linear convolution of two arrays."""

from __future__ import annotations

import functools
import importlib
import math
from typing import Literal, NamedTuple

import numpy as np

from .. import _core
from .._arrays import locate_all
from .._cache import effort_of, runner_for
from .._compiler import uncompiled
from .._devices import Device, Effort
from .._layout import INTERLEAVED, REAL, Axis, merged
from .._place import FLOAT64, Array, DType, Place, Shape, floating, packed_strides
from .._transform import Integers, checked_axes, integers

Mode = Literal["full", "same", "valid"]
_MODES = {"full": 2, "same": 3, "valid": 4}  # as in clFFT.ext.h


class _FilterRecipe(NamedTuple):
    dtype: DType
    mode: Mode
    axes: tuple[Axis, ...]
    lengths: Shape  # of the filter
    batch_axes: tuple[Axis, ...]  # each with the filter's stride too

    def create(self, context: int, effort: int) -> _core.Plan:
        batch_axes = [axis[:3] for axis in self.batch_axes]
        plan = _core.Plan(context, self.axes, batch_axes, self.dtype.char in "dD", False, False, 1, effort)
        bank = sum(1 << i for i, axis in enumerate(self.batch_axes) if axis[3] != 0)
        plan.set_filter(_MODES[self.mode], INTERLEAVED if self.dtype.kind == "c" else REAL, self.lengths, bank)
        return plan


def _result_shape(first: Shape, second: Shape, mode: Mode, axes: Shape) -> Shape:
    def count(n: int, k: int) -> int:
        return n + k - 1 if mode == "full" else n if mode == "same" else n - k + 1

    pairs = enumerate(zip(first, second, strict=True))
    return tuple(count(n, k) if axis in axes else max(n, k) for axis, (n, k) in pairs)


@functools.lru_cache(maxsize=256)
def _recipe_of(
    shape: Shape, strides: Shape, taps: Shape, dtype: DType, mode: Mode, axes: Shape
) -> tuple[_FilterRecipe, Shape, Shape]:
    """Also the result's shape, and the order in which the filters' axes must be packed."""
    result = _result_shape(shape, taps, mode, axes)
    out_strides, others = packed_strides(result), [axis for axis in range(len(shape)) if axis not in axes]
    order = (*others, *axes)
    bank_strides = packed_strides(tuple(taps[axis] for axis in order))
    batch_axes = merged(
        (result[a], strides[a] if shape[a] > 1 else 0, out_strides[a], bank_strides[i] if taps[a] > 1 else 0)
        for i, a in enumerate(others)
    )
    along = tuple((shape[a], strides[a], out_strides[a]) for a in reversed(axes))
    return _FilterRecipe(dtype, mode, along, tuple(taps[a] for a in reversed(axes)), batch_axes), result, order


def _convolve(place: Place, dtype: DType, axes: Shape, effort: Effort, a: Array, b: Array, mode: Mode) -> Array:
    """Other axes are broadcast. For a valid result, `a` is the larger along all of `axes`."""
    if place.tracks(a) or place.tracks(b):
        again = functools.partial(_convolve, place, dtype, axes, effort)
        full = importlib.import_module(".._gradients", __package__).convolved(a, b, dtype, axes, again)
        kept = _result_shape(tuple(a.shape), tuple(b.shape), mode, axes)
        return full[tuple(slice((n - k) // 2, (n - k) // 2 + k) for n, k in zip(full.shape, kept, strict=True))]
    a, strides = place.readable(a, dtype)
    recipe, shape, order = _recipe_of(tuple(a.shape), strides, tuple(b.shape), dtype, mode, axes)
    filters, result = place.packed(place.permuted(b, order), dtype), place.empty(shape, dtype)
    runner_for(place, recipe, effort).run(place, (a, filters), result, True, math.prod(shape) * dtype.itemsize)
    return result


def _convolved(place: Place, a: Array, b: Array, mode: Mode, given_axes: Shape | None, effort: Effort) -> Array:
    (first, _, a_type), (second, _, b_type) = place.view(a), place.view(b)
    if len(first) != len(second):
        raise ValueError("in1 and in2 should have the same dimensionality")
    if mode not in _MODES:
        raise ValueError(f"acceptable mode flags are 'valid', 'same', or 'full', and not {mode!r}")
    if 0 in first or 0 in second:
        return place.empty((0,), FLOAT64)
    if given_axes == ():
        raise ValueError("when provided, axes cannot be empty")
    listed = range(len(first)) if given_axes is None else checked_axes(given_axes, len(first))
    axes = tuple(sorted(axis for axis in listed if first[axis] > 1 and second[axis] > 1))
    others = [axis for axis in range(len(first)) if axis not in axes]
    if any(first[axis] != second[axis] and min(first[axis], second[axis]) > 1 for axis in others):
        raise ValueError(f"incompatible shapes for in1 and in2: {first} and {second}")

    if mode == "same":  # the result has the first's shape, even where that is broadcast
        for axis in others:
            if first[axis] < second[axis]:
                middle = (second[axis] - 1) // 2
                b = b[(slice(None),) * axis + (slice(middle, middle + 1),)]
    elif math.prod(first[axis] for axis in axes) < math.prod(second[axis] for axis in axes):
        a, b = b, a
    if mode == "valid" and any(a.shape[axis] < b.shape[axis] for axis in axes):
        raise ValueError("For 'valid' mode, one must be at least as large as the other in every dimension")
    dtype = np.promote_types(floating(a_type), floating(b_type))
    if axes:
        return _convolve(place, dtype, axes, effort, a, b, mode)
    a, b = (x if place.tracks(x) else place.packed(x, dtype) for x in (a, b))
    product = _convolve(place, dtype, (len(first),), effort, a.reshape((*a.shape, 1)), b.reshape((*b.shape, 1)), mode)
    return product.reshape(tuple(product.shape[:-1]))


@uncompiled
def fftconvolve(
    in1: Array,
    in2: Array,
    mode: Mode = "full",
    axes: Integers = None,
    *,
    effort: Effort | None = None,
    device: Device | int | None = None,
) -> Array:
    """The convolution of two arrays along some axes, by default all, as scipy.signal.fftconvolve.

    The other axes are broadcast. The result is "full", or of the "same" shape as in1, or only what is "valid" without
    zeros around the larger array. `effort` and `device` are as for clfft.fft.
    """
    place, (a, b) = locate_all(device, in1=in1, in2=in2)
    return _convolved(place, a, b, mode, integers(axes, "axes"), effort_of(effort))


@uncompiled
def correlate(
    in1: Array,
    in2: Array,
    mode: Mode = "full",
    method: Literal["auto", "direct", "fft"] = "auto",
    *,
    effort: Effort | None = None,
    device: Device | int | None = None,
) -> Array:
    """The convolution of in1 with the reversed conjugate of in2, as scipy.signal.correlate.

    Every method computes it by transforms. Integers give integers, rounded from double precision.
    """
    if method not in ("auto", "direct", "fft"):
        raise ValueError(f"acceptable method flags are 'auto', 'direct', or 'fft', and not {method!r}")
    place, (a, b) = locate_all(device, in1=in1, in2=in2)
    a_type, b_type = place.view(a).dtype, place.view(b).dtype
    b = place.reversed(b)
    if b_type.kind == "c":
        b = b.conj() if place.tracks(b) else place.copy(b, floating(b_type), conjugate=True)
    result = _convolved(place, a, b, mode, None, effort_of(effort))
    wanted = np.promote_types(a_type, b_type)
    if wanted.kind in "biu":
        return place.copy(place.rounded(result), wanted)
    return result if place.tracks(result) else place.packed(result, floating(wanted))
