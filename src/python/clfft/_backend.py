"""The package as a back end of scipy.fft."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from . import _functions
from ._errors import DeviceError, OutOfMemoryError
from ._place import UnsupportedTypeError
from ._transform import FAMILIES


def call(method: Callable[..., Any], args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
    """It declines long double, the Hankel transform, and whatever this process has no device or no room for."""
    if method.__name__.rstrip("2n") not in FAMILIES:
        return NotImplemented
    try:
        return getattr(_functions, method.__name__)(*args, **kwargs)
    except (UnsupportedTypeError, DeviceError, OutOfMemoryError):
        return NotImplemented
