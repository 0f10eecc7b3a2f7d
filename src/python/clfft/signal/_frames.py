"""The spectra of a signal's frames: as one plan, or else step by step."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import numpy as np

from .. import _core, _functions
from .._cache import runner_for
from .._devices import Effort
from .._layout import HERMITIAN, INTERLEAVED, REAL, Axis, merged
from .._place import COMPLEX64, Array, DType, Place, floating, packed_strides, real_of
from ._windows import Window

Measure = Literal["complex", "magnitude", "power", "total power"]
Detrend = Callable[[Array], Array] | Literal["constant", "linear"] | None

ENDS = ("zeros", "even", "odd", "constant")  # as in clFFT.ext.h
_STORAGES = {np.dtype(name): 3 + i for i, name in enumerate(("int8", "uint8", "int16", "uint16"))}  # likewise


class Framing(NamedTuple):
    """Frame f is the window times the samples from f * hop - padding on. A longer one than `length` has taps."""

    length: int  # of the transform
    window: Window
    hop: int
    frames: int
    is_onesided: bool
    scale: float = 1
    padding: int = 0
    ends: str = "zeros"

    def bins(self) -> int:
        return self.length // 2 + 1 if self.is_onesided else self.length


class FramesRecipe(NamedTuple):
    framing: Framing
    is_double: bool
    samples: int
    axis: Axis
    batch_axes: tuple[Axis, ...]
    distance: int  # between the spectra of one signal
    is_inverse: bool = False
    storage: int | None = None
    removes_mean: bool = False
    measure: Measure = "complex"

    def create(self, context: int, effort: int) -> _core.Plan:
        framing, is_inverse = self.framing, self.is_inverse
        plan = _core.Plan(
            context, [self.axis], self.batch_axes, self.is_double, False, is_inverse, framing.scale, effort
        )
        layouts = (REAL, HERMITIAN) if framing.is_onesided else (INTERLEAVED, INTERLEAVED)
        plan.set_layouts(*(layouts[::-1] if is_inverse else layouts))
        cuts = (framing.hop, framing.padding, ENDS.index(framing.ends), framing.frames, self.distance)
        taps = math.ceil(framing.window.length / framing.length)
        plan.set_frames(is_inverse, self.samples, framing.window.values().tolist(), *cuts, taps, self.removes_mean)
        if self.storage is not None:
            plan.set_input_storage(self.storage)
        if self.measure != "complex":
            is_magnitude = self.measure == "magnitude"
            plan.set_power(is_magnitude, framing.is_onesided and not is_magnitude, self.measure == "total power")
        return plan


def spectrum_type(dtype: DType) -> DType:
    """As in SciPy, small integers take single precision."""
    return floating(np.promote_types(dtype, COMPLEX64))


def functions_of(place: Place, what: str) -> Any:
    if place.xp is None:
        raise NotImplementedError(f"{what} is not available for PyOpenCL's arrays")
    return place.xp


def spectra(
    place: Place, x: Array, framing: Framing, detrend: Detrend, measure: Measure, effort: Effort, is_iq: bool = False
) -> Array:
    """From [..., sample] to [..., frame, bin]. A total power has one frame. With is_iq, x is [..., sample, part]."""
    view = place.view(x)
    dtype = spectrum_type(view.dtype)
    if place.tracks(x) or detrend not in (None, "constant"):
        with place.current():
            return _in_steps(place, x[..., 0] + 1j * x[..., 1] if is_iq else x, framing, detrend, measure, effort)

    stored = real_of(dtype) if framing.is_onesided or is_iq else dtype
    if view.dtype in _STORAGES and stored.kind == "f":
        stored = view.dtype
    x, strides = place.readable(x, stored)
    if is_iq:
        if strides[-1] != 1 or any(step % 2 for step in strides[:-1]) or place.address(x) % (2 * stored.itemsize):
            x, strides = place.copy(x, stored), packed_strides(view.shape)
        strides = tuple(step // 2 for step in strides[:-1])
    *batch, samples = view.shape[: len(strides)]
    bins = framing.bins()
    shape = (*batch, 1 if measure == "total power" else framing.frames, bins)
    result = place.empty(shape, dtype if measure == "complex" else real_of(dtype))
    recipe = FramesRecipe(
        framing,
        dtype.char == "D",
        samples,
        (framing.length, strides[-1], 1),
        merged(zip(batch, strides, packed_strides(shape), strict=False)),
        bins,
        storage=_STORAGES.get(stored),
        removes_mean=detrend == "constant",
        measure=measure,
    )
    if 0 not in batch:
        data_bytes = math.prod(batch) * framing.frames * bins * dtype.itemsize
        runner_for(place, recipe, effort).run(place, (x,), result, True, data_bytes)
    return result


def _in_steps(place: Place, x: Array, framing: Framing, detrend: Detrend, measure: Measure, effort: Effort) -> Array:
    """With the array package's own arithmetic, which has gradients and can call any function."""
    xp = functions_of(place, "a detrend other than 'constant'")
    real = real_of(spectrum_type(place.view(x).dtype))

    def numbers(values: Array) -> Array:
        return place.from_host(np.asarray(values, real))

    samples, padding, size = x.shape[-1], framing.padding, framing.window.length
    positions = np.arange(framing.frames)[:, None] * framing.hop + np.arange(size) - padding
    nearest = positions.clip(0, samples - 1)
    margin = 0 if framing.ends == "zeros" else padding
    is_present = (positions >= -margin) & (positions < samples + margin)
    mirrored = (2 * nearest - positions).clip(0, samples - 1) if framing.ends in ("even", "odd") else nearest
    x = x * numbers([1])  # which makes it floating
    frames = x[..., place.from_host(mirrored)]
    if framing.ends == "odd":
        frames = 2 * x[..., place.from_host(nearest)] - frames
    frames = xp.where(place.from_host(is_present), frames, numbers([0]))

    if callable(detrend):
        frames = detrend(frames)
    elif detrend is not None:
        frames = frames - frames.mean(-1)[..., None]
    if detrend == "linear" and size > 1:
        ramp = np.arange(size) - (size - 1) / 2
        unit = numbers(ramp / np.linalg.norm(ramp))
        frames = frames - (frames * unit).sum(-1)[..., None] * unit
    frames = frames * numbers(framing.window.values() * framing.scale)
    if size > framing.length:
        frames = frames.reshape((*frames.shape[:-1], -1, framing.length)).sum(-2)
    transform = _functions.rfft if framing.is_onesided else _functions.fft
    result = transform(frames, framing.length, effort=effort, device=place.device)

    if measure in ("complex", "magnitude"):
        return result if measure == "complex" else abs(result)
    weights = np.ones(framing.bins())
    weights[1 : (framing.length + 1) // 2] = 2 if framing.is_onesided else 1
    power = (result.real**2 + result.imag**2) * numbers(weights)
    return power if measure == "power" else power.sum(-2)[..., None, :]
