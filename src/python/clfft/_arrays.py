"""Finds the place of an array. The optional packages are imported only when one of their arrays is seen."""

from __future__ import annotations

import functools
import importlib
from collections.abc import Callable

import numpy as np

from ._devices import Device, Process, defaults
from ._numpy import host
from ._place import Array, Place

_Finder = Callable[[Array, "Device | int | None"], Place]


@functools.lru_cache(maxsize=64)
def _finder(kind: type) -> _Finder | None:
    """None for what NumPy is to convert."""
    bases = {f"{base.__module__.partition('.')[0]}.{base.__name__}" for base in kind.__mro__}
    if "torch.Tensor" in bases:
        finder: _Finder = importlib.import_module("._torch", __package__).place_of
        return finder
    if "cupy.ndarray" in bases:
        find: Callable[[Array], Place] = importlib.import_module("._cupy", __package__).place_of
    elif "pyopencl.Array" in bases:
        find = importlib.import_module("._pyopencl", __package__).OpenCL
    else:
        return None
    return lambda x, _: find(x)


def locate(x: Array, device: Device | int | None, is_given: bool = True) -> tuple[Place, Array]:
    """The place of a function's main argument, and that argument as an array. A plan's own device is not given."""
    Process.use_driver()
    finder = _finder(x.__class__)
    choice = defaults.device if device is None else device
    if finder is None:
        return host(choice), np.asarray(x)
    place = finder(x, choice)
    if device is not None and is_given and not place.waits:
        raise ValueError(f"device= is for arrays of the host, and this is {place.name}, which stays where it is")
    return place, x


def locate_all(device: Device | int | None, is_given: bool = True, /, **operands: Array) -> tuple[Place, list[Array]]:
    """The place of the first operand that is not NumPy's, and all of them there. None stays None."""
    leader = next((x for x in operands.values() if _finder(x.__class__) is not None), 0)
    place, _ = locate(leader, device, is_given)
    return place, [None if x is None else place.take(x, name) for name, x in operands.items()]
