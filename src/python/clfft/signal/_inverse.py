"""The inverse short-time transform."""

from __future__ import annotations

import functools
import math
import warnings
from typing import Literal

import numpy as np

from .. import _functions
from .._arrays import locate
from .._cache import effort_of, runner_for
from .._compiler import uncompiled
from .._devices import Device, Effort
from .._layout import merged
from .._place import Array, Place, complex_of, floating, packed_strides, real_of
from .._transform import checked_axis
from ._frames import FramesRecipe, Framing
from ._spectra import checked_nfft, checked_nperseg, hop_of
from ._windows import WindowLike, is_named, window_named, window_of_values

_NEGLIGIBLE = 1e-10  # of a sum of squared windows, as in SciPy. The library takes this share of the largest square.


def _overlapped(total: Array, frames: Array, framing: Framing) -> Array:
    """Adds [..., frame, sample] to zeros of the shape _room(), and gives the signal without its padding."""
    hop, count, size = framing.hop, framing.frames, framing.window.length
    for row, first in enumerate(range(0, size, hop)):
        total[..., row : row + count, : min(hop, size - first)] += frames[..., first : min(first + hop, size)]
    return total.reshape((*total.shape[:-2], -1))[..., framing.padding : size + (count - 1) * hop - framing.padding]


def _room(framing: Framing) -> tuple[int, int]:
    return framing.frames + math.ceil(framing.window.length / framing.hop) - 1, framing.hop


def _squares(framing: Framing) -> Array:
    return _overlapped(np.zeros(_room(framing)), framing.window.values() ** 2, framing)


@functools.lru_cache(maxsize=32)
def _least_sum(framing: Framing) -> float:
    """Further frames would only repeat the middle."""
    enough = 2 * math.ceil(framing.window.length / framing.hop) + 1
    return float(_squares(framing._replace(frames=min(framing.frames, enough))).min(initial=math.inf))


@functools.lru_cache(maxsize=32)
def _suits_library(framing: Framing) -> bool:
    """Whether it restores every sample. It refuses a window that fails with many frames, however few there are."""
    least = min(_least_sum(framing), _least_sum(framing._replace(frames=1 << 30, padding=framing.window.length)))
    return least > _NEGLIGIBLE * float((framing.window.values() ** 2).max())


def _in_steps(place: Place, spectra: Array, framing: Framing, effort: Effort) -> Array:
    transform = _functions.irfft if framing.is_onesided else _functions.ifft
    frames = transform(spectra, framing.length, norm="forward", effort=effort, device=place.device)
    dtype, squares = place.view(frames).dtype, _squares(framing)
    window = place.from_host((framing.window.values() * framing.scale).astype(real_of(dtype)))
    total = place.zeros((*frames.shape[:-2], *_room(framing)), dtype)
    signal = _overlapped(total, frames[..., : framing.window.length] * window, framing)
    return signal / place.from_host(np.where(squares > _NEGLIGIBLE, squares, 1).astype(real_of(dtype)))


def _fused(place: Place, spectra: Array, framing: Framing, effort: Effort) -> Array:
    (*batch, count, given), _, dtype = place.view(spectra)
    dtype, bins = complex_of(floating(dtype)), framing.bins()
    if given < bins:
        short, spectra = spectra, place.zeros((*batch, count, bins), dtype)
        place.assign(spectra[..., :given], short)
    spectra, strides = place.readable(spectra, dtype)
    if count > 1 and strides[-2] == 0:  # which the library would take for packed
        spectra, strides = place.copy(spectra, dtype), packed_strides(tuple(spectra.shape))
    shape = (*batch, framing.window.length + (count - 1) * framing.hop - 2 * framing.padding)
    result = place.empty(shape, real_of(dtype) if framing.is_onesided else dtype)
    batch_axes = merged(zip(batch, strides, packed_strides(shape), strict=False))
    axis = (framing.length, strides[-1], 1)
    recipe = FramesRecipe(framing, dtype.char == "D", shape[-1], axis, batch_axes, strides[-2], is_inverse=True)
    if 0 not in shape:
        data_bytes = math.prod(batch) * count * bins * dtype.itemsize
        runner_for(place, recipe, effort).run(place, (spectra,), result, True, data_bytes)
    return result


@uncompiled
def istft(
    Zxx: Array,
    fs: float = 1.0,
    window: WindowLike = "hann_periodic",
    nperseg: int | None = None,
    noverlap: int | None = None,
    nfft: int | None = None,
    input_onesided: bool = True,
    boundary: bool = True,
    time_axis: int = -1,
    freq_axis: int = -2,
    scaling: Literal["spectrum", "psd"] = "spectrum",
    *,
    effort: Effort | None = None,
    device: Device | int | None = None,
) -> tuple[Array, Array]:
    """The times of the samples, and the signal that has these short-time spectra, as scipy.signal.istft."""
    place, spectra = locate(Zxx, device)
    rank = len(spectra.shape)
    if rank < 2:
        raise ValueError("Input stft must be at least 2d")
    time_axis, freq_axis = checked_axis(int(time_axis), rank), checked_axis(int(freq_axis), rank)
    if time_axis == freq_axis:
        raise ValueError("Must specify differing time and frequency axes")
    if scaling not in ("spectrum", "psd"):
        raise ValueError(f"scaling must be 'spectrum' or 'psd', and is {scaling!r}")
    others = [axis for axis in range(rank) if axis not in (time_axis, freq_axis)]
    spectra = place.permuted(spectra, [*others, time_axis, freq_axis])
    count, bins = spectra.shape[-2:]
    if count == 0 or bins == 0:
        raise ValueError(f"there are {count} frames of {bins} bins, and there must be at least one")

    usual = 2 * (bins - 1) if input_onesided else bins
    size = checked_nperseg(usual if nperseg is None else nperseg)
    if nfft is None:
        nfft = size if input_onesided and size == usual + 1 else usual
    length, hop = checked_nfft(nfft, size), hop_of(size, size // 2 if noverlap is None else noverlap)
    taper = window_named(window, size) if is_named(window) else window_of_values(window)
    if taper.length != size:
        raise ValueError(f"window must have length of {size}, and has {taper.length}")
    scale = (taper.total if scaling == "spectrum" else math.sqrt(fs * taper.energy)) / length
    framing = Framing(length, taper, hop, count, bool(input_onesided), scale, size // 2 if boundary else 0)

    is_invertible = _least_sum(framing) > _NEGLIGIBLE
    fuses = is_invertible and _suits_library(framing)
    if not is_invertible or (not fuses and place.xp is None):
        warnings.warn("NOLA condition failed, STFT may not be invertible", stacklevel=3)
    in_steps = place.tracks(spectra) or (not fuses and place.xp is not None)
    with place.current():
        signal = (_in_steps if in_steps else _fused)(place, spectra, framing, effort_of(effort))
    times = np.arange(signal.shape[-1]) / float(fs)
    return times, place.presentable(place.moved(signal, rank - 2, time_axis - (freq_axis < time_axis)))
