"""Windows, by name or by their values."""

from __future__ import annotations

import functools
import importlib
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from .._arrays import locate
from .._place import Array

WindowLike: TypeAlias = Any  # a name, a tuple of a name and its parameters, or an array


class Window(NamedTuple):
    """Its values are bytes, so that it can be part of a plan's key."""

    doubles: bytes
    length: int
    total: float
    energy: float

    def values(self) -> Array:
        return np.frombuffer(self.doubles)


def is_named(window: WindowLike) -> bool:
    return isinstance(window, str | tuple)


def window_of_values(values: Array) -> Window:
    if hasattr(values, "shape") and not isinstance(values, np.ndarray):
        place, values = locate(values, None)
        if place.tracks(values):
            raise ValueError("gradients do not flow to a window: detach it")
        values = place.to_host(values)
    values = np.asarray(values)
    if values.ndim != 1 or values.size == 0:
        raise ValueError(f"window must be 1-D and not empty, and has the shape {values.shape}")
    if values.dtype.kind == "c":
        raise TypeError("window must be real")
    values = values.astype(np.float64)
    return Window(values.tobytes(), len(values), float(values.sum()), float((values**2).sum()))


def _periodic_tukey(length: int, tapered: float) -> Array:
    """Half a cosine's period rises at each end, and the two take that share of the window. Hann's has no flat part."""
    if length == 1 or tapered <= 0:
        return np.ones(length)
    from_end = np.minimum(np.arange(length), length - np.arange(length)) / length
    return np.sin(np.pi * np.minimum(from_end / min(tapered, 1), 0.5)) ** 2


def _window_named(name: str | tuple[Any, ...], length: int) -> Window:
    """SciPy's default windows need no SciPy."""
    kind, *parameters = name if isinstance(name, tuple) and name else (name,)
    if (kind, len(parameters)) in (("hann", 0), ("hann_periodic", 0), ("tukey", 1), ("tukey_periodic", 1)):
        return window_of_values(_periodic_tukey(length, parameters[0] if parameters else 1))
    try:
        get_window = importlib.import_module("scipy.signal").get_window
    except ImportError as error:
        raise ImportError(f"the window {name!r} needs SciPy: install that, or pass the window's values") from error
    return window_of_values(get_window(name, length))


_remembered = functools.lru_cache(maxsize=32)(_window_named)


def window_named(name: str | tuple[Any, ...], length: int) -> Window:
    is_plain = isinstance(name, str) or all(isinstance(part, str | int | float) for part in name)
    return _remembered(name, length) if is_plain else _window_named(name, length)


@functools.lru_cache(maxsize=32)
def prototype(channels: int, taps: int) -> Window:
    """A low-pass filter of one channel's width: a sinc under Hann's window, with a gain of 1."""
    offsets = (np.arange(channels * taps) + 0.5) / (channels * taps) - 0.5
    values = np.sinc(offsets * taps) * np.cos(np.pi * offsets) ** 2
    return window_of_values(values / values.sum())
