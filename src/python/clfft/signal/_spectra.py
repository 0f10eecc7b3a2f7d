"""SciPy's arguments for short-time spectra."""

from __future__ import annotations

import math
import warnings
from collections.abc import Callable
from operator import index
from typing import Any, Literal, TypeAlias

import numpy as np

from .._arrays import locate
from .._cache import effort_of
from .._compiler import uncompiled
from .._devices import Device, Effort
from .._place import FLOAT64, Array, Place
from .._transform import checked_axis
from ._frames import ENDS, Detrend, Framing, Measure, functions_of, spectra
from ._windows import Window, WindowLike, is_named, prototype, window_named, window_of_values

DetrendLike: TypeAlias = Callable[[Array], Array] | str | Literal[False] | None


def checked_nperseg(nperseg: int) -> int:
    if int(nperseg) < 1:
        raise ValueError(f"nperseg must be a positive integer, and is {nperseg}")
    return int(nperseg)


def checked_nfft(nfft: int, nperseg: int) -> int:
    if nfft < nperseg:
        raise ValueError(f"nfft must be greater than or equal to nperseg, and they are {nfft} and {nperseg}")
    return int(nfft)


def hop_of(nperseg: int, noverlap: int) -> int:
    if int(noverlap) >= nperseg:
        raise ValueError(f"noverlap must be less than nperseg, and they are {noverlap} and {nperseg}")
    return nperseg - int(noverlap)


class _Analysis:
    """A signal with its axis last, and how it is to be cut."""

    def __init__(self, x: Array, axis: int, fs: float, effort: Effort | None, device: Device | int | None) -> None:
        self.place: Place
        self.place, x = locate(x, device)
        self.shape, self.fs, self.effort = tuple(x.shape), fs, effort_of(effort)
        self.axis, self.counts_from_end = checked_axis(int(axis), len(self.shape)), int(axis) < 0
        self.samples = self.shape[self.axis]
        self.x = self.place.moved(x, self.axis, len(self.shape) - 1)

    def nothing(self) -> tuple[Array, Array, Array]:
        return np.empty(self.shape), np.empty(self.shape), self.place.empty(self.shape, FLOAT64)

    def window(self, window: WindowLike, nperseg: int | None) -> Window:
        nperseg = None if nperseg is None else checked_nperseg(nperseg)
        if is_named(window):
            nperseg = nperseg or 256
            if nperseg > self.samples:
                message = f"nperseg = {nperseg} is greater than input length = {self.samples}, using that"
                warnings.warn(message, stacklevel=4)
            return window_named(window, min(nperseg, self.samples))
        values = window_of_values(window)
        if values.length > self.samples:
            raise ValueError(
                f"window is longer than input signal: they have {values.length} and {self.samples} samples"
            )
        if nperseg not in (None, values.length):
            raise ValueError(f"nperseg is {nperseg}, which is different from the length of window, {values.length}")
        return values

    def framing(
        self, window: Window, noverlap: int, nfft: int | None, onesided: bool, scaling: str, warns: bool = True
    ) -> Framing:
        if scaling not in ("density", "spectrum"):
            raise ValueError(f"scaling must be 'density' or 'spectrum', and is {scaling!r}")
        gain = math.sqrt(self.fs * window.energy) if scaling == "density" else abs(window.total)
        if gain == 0:
            raise ValueError(f"the {scaling} cannot be scaled, since the window's sum or fs is zero")
        is_complex = self.place.view(self.x).dtype.kind == "c"
        if onesided and is_complex and warns:
            warnings.warn("Input data is complex, switching to return_onesided=False", stacklevel=4)
        length = window.length if nfft is None else checked_nfft(nfft, window.length)
        hop = hop_of(window.length, noverlap)
        count = (self.samples - window.length) // hop + 1
        return Framing(length, window, hop, count, bool(onesided) and not is_complex, 1 / gain)

    def spectra(self, framing: Framing, detrend: DetrendLike, measure: Measure) -> Array:
        return spectra(self.place, self.x, framing, self._detrend(detrend), measure, self.effort)

    def _detrend(self, detrend: DetrendLike) -> Detrend:
        if callable(detrend):  # as in SciPy, it is given the samples of a frame along the caller's axis
            function, last = detrend, len(self.shape)
            seen = self.axis + self.counts_from_end
            return lambda frames: self.place.moved(function(self.place.moved(frames, last, seen)), seen, last)
        if detrend and detrend not in ("constant", "c", "linear", "l"):
            raise ValueError(f"detrend must be 'linear', 'constant', False or a function, and is {detrend!r}")
        return None if not detrend else "constant" if detrend[0] == "c" else "linear"

    def frequencies(self, framing: Framing) -> Array:
        return (np.fft.rfftfreq if framing.is_onesided else np.fft.fftfreq)(framing.length, 1 / self.fs)

    def arranged(self, framing: Framing, result: Array, starts_at_zero: bool) -> tuple[Array, Array, Array]:
        """The bins take the place of the samples, and the frames come last."""
        first = 0 if starts_at_zero else framing.window.length / 2
        times = (first + framing.hop * np.arange(framing.frames)) / self.fs
        return self.frequencies(framing), times, self.with_bins_at_axis(result)

    def with_bins_at_axis(self, result: Array) -> Array:
        return self.place.presentable(self.place.moved(result, len(result.shape) - 1, self.axis))


@uncompiled
def stft(
    x: Array,
    fs: float = 1.0,
    window: WindowLike = "hann_periodic",
    nperseg: int | None = 256,
    noverlap: int | None = None,
    nfft: int | None = None,
    detrend: DetrendLike = False,
    return_onesided: bool = True,
    boundary: Literal["even", "odd", "constant", "zeros"] | None = "zeros",
    padded: bool = True,
    axis: int = -1,
    scaling: Literal["spectrum", "psd"] = "spectrum",
    *,
    effort: Effort | None = None,
    device: Device | int | None = None,
) -> tuple[Array, Array, Array]:
    """The short-time Fourier transform, as scipy.signal.stft. `effort` and `device` are as for clfft.fft.

    Returns:
        The frequencies, the times of the frames, and the spectra, whose last axis is that of the frames.
    """
    if scaling not in ("spectrum", "psd"):
        raise ValueError(f"scaling must be 'spectrum' or 'psd', and is {scaling!r}")
    if boundary is not None and boundary not in ENDS:
        raise ValueError(f"boundary must be one of {ENDS} or None, and is {boundary!r}")
    signal = _Analysis(x, axis, fs, effort, device)
    if 0 in signal.shape:
        return signal.nothing()
    taper = signal.window(window, nperseg)
    noverlap = taper.length // 2 if noverlap is None else noverlap
    framing = signal.framing(taper, noverlap, nfft, return_onesided, "density" if scaling == "psd" else scaling)
    padding = 0 if boundary is None else taper.length // 2
    beyond_first = signal.samples + 2 * padding - taper.length
    if padded:
        beyond_first += -beyond_first % framing.hop % taper.length
    framing = framing._replace(frames=beyond_first // framing.hop + 1, padding=padding, ends=boundary or "zeros")
    return signal.arranged(framing, signal.spectra(framing, detrend, "complex"), boundary is not None)


@uncompiled
def spectrogram(
    x: Array,
    fs: float = 1.0,
    window: WindowLike = ("tukey_periodic", 0.25),
    nperseg: int | None = None,
    noverlap: int | None = None,
    nfft: int | None = None,
    detrend: DetrendLike = "constant",
    return_onesided: bool = True,
    scaling: Literal["density", "spectrum"] = "density",
    axis: int = -1,
    mode: Literal["psd", "complex", "magnitude", "angle", "phase"] = "psd",
    *,
    effort: Effort | None = None,
    device: Device | int | None = None,
) -> tuple[Array, Array, Array]:
    """The power of each frame, or what `mode` names, as scipy.signal.spectrogram. See stft for the result."""
    if mode not in ("psd", "complex", "magnitude", "angle", "phase"):
        raise ValueError(f"mode must be 'psd', 'complex', 'magnitude', 'angle' or 'phase', and is {mode!r}")
    signal = _Analysis(x, axis, fs, effort, device)
    if 0 in signal.shape:
        return signal.nothing()
    taper = signal.window(window, nperseg)
    framing = signal.framing(taper, taper.length // 8 if noverlap is None else noverlap, nfft, return_onesided, scaling)
    measure: Measure = "power" if mode == "psd" else "magnitude" if mode == "magnitude" else "complex"
    result = signal.spectra(framing, detrend, measure)
    if mode in ("angle", "phase"):
        with signal.place.current():
            result = functions_of(signal.place, f"the mode {mode!r}").angle(result)
            if mode == "phase":
                turns = signal.place.rounded((result[..., 1:] - result[..., :-1]) / (2 * math.pi))
                result[..., 1:] -= 2 * math.pi * turns.cumsum(-1)
    return signal.arranged(framing, result, False)


def _median(xp: Any, powers: Array) -> Array:
    """Over the frames, without its bias."""
    count, ranked = powers.shape[-2], xp.sort(powers, -2)
    ranked = getattr(ranked, "values", ranked)  # PyTorch gives the indices too
    # The power of noise is exponential, and this is the expected median of so many samples with a mean of 1.
    bias = float(np.sum(1 / np.arange((count + 1) // 2, (count - 1) // 2 * 2 + 2)))
    median = (ranked[..., (count - 1) // 2, :] + ranked[..., count // 2, :]) / (2 * bias)
    last = ranked[..., -1, :]  # where a NaN is sorted to
    return xp.where(xp.isnan(last), last, median)


@uncompiled
def welch(
    x: Array,
    fs: float = 1.0,
    window: WindowLike = "hann_periodic",
    nperseg: int | None = None,
    noverlap: int | None = None,
    nfft: int | None = None,
    detrend: DetrendLike = "constant",
    return_onesided: bool = True,
    scaling: Literal["density", "spectrum"] = "density",
    axis: int = -1,
    average: Literal["mean", "median"] = "mean",
    *,
    effort: Effort | None = None,
    device: Device | int | None = None,
) -> tuple[Array, Array]:
    """The frequencies, and the average power of the frames at each, as scipy.signal.welch."""
    if average not in ("mean", "median"):
        raise ValueError(f"average must be 'median' or 'mean', and is {average!r}")
    signal = _Analysis(x, axis, fs, effort, device)
    if 0 in signal.shape:
        return signal.nothing()[1:]
    taper = signal.window(window, nperseg)
    noverlap = taper.length // 2 if noverlap is None else noverlap
    framing = signal.framing(taper, noverlap, nfft, return_onesided, scaling, warns=False)
    if average == "mean":
        total = signal.spectra(
            framing._replace(scale=framing.scale / math.sqrt(framing.frames)), detrend, "total power"
        )
        powers = total.reshape((*total.shape[:-2], framing.bins()))
    else:
        with signal.place.current():
            powers = _median(functions_of(signal.place, "the median"), signal.spectra(framing, detrend, "power"))
    return signal.frequencies(framing), signal.with_bins_at_axis(powers)


@uncompiled
def channelize(
    x: Array,
    channels: int,
    taps: Array = 8,
    hop: int | None = None,
    axis: int = -1,
    *,
    iq: bool = False,
    effort: Effort | None = None,
    device: Device | int | None = None,
) -> Array:
    """Splits a signal into equally spaced channels, with a polyphase filter bank h:

        result[k, f] = sum over n of h[n] x[f * hop + n] exp(-2 pi i n k / channels)

    Args:
        x: The signal. Integers of 8 and 16 bits are read as they are.
        channels: A real signal gives only the first channels // 2 + 1, as for rfft.
        taps: The values of h, whose number is a multiple of `channels`; or just that multiple, for a sinc of one
            channel's width under Hann's window, with a gain of 1.
        hop: The samples between two results; by default `channels`.
        axis: Of the samples.
        iq: x has a further last axis with the real and the imaginary part of each sample, as a radio's integers do.
        effort: As for clfft.fft.
        device: Likewise.

    Returns:
        An array with the channels in place of the samples, and then an axis of time.
    """
    place, x = locate(x, device)
    shape, _, dtype = place.view(x)
    if iq and (shape[-1:] != (2,) or dtype.kind == "c"):
        raise ValueError(f"with iq, x must be real with a last axis of 2, and is {dtype} of the shape {shape}")
    rank = len(shape) - bool(iq)
    axis, channels = checked_axis(index(axis), rank), index(channels)
    hop = channels if hop is None else index(hop)
    is_count = isinstance(taps, int | np.integer)
    if min(channels, hop, taps if is_count else 1) < 1:
        raise ValueError("channels, taps and hop must each be at least 1")
    size = channels * taps if is_count else len(taps)
    if size % channels or size > shape[axis]:
        raise ValueError(
            f"the filter has {size} values: that must be a multiple of {channels}, and at most {shape[axis]}"
        )
    window = prototype(channels, int(taps)) if is_count else window_of_values(taps)
    framing = Framing(channels, window, hop, (shape[axis] - size) // hop + 1, not iq and dtype.kind != "c")
    result = spectra(place, place.moved(x, axis, rank - 1), framing, None, "complex", effort_of(effort), bool(iq))
    return place.presentable(place.moved(result, rank, axis))
