"""Arrays in the host's memory."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from . import _core
from ._devices import Device, chosen_device
from ._place import Array, Baked, DType, Place, Shape, Userdata, View, span_bytes, view_of_bytes

_LEAD_BYTES = 128  # a buffer in the host's memory begins up to so far before its array


class Host(Place):
    """A CPU device works in the arrays themselves. They are copied to another device, and back."""

    name = "a NumPy array"
    waits = True
    xp: Any = np

    def __init__(self, device: Device) -> None:
        self.device = device
        self.is_cpu = device.is_cpu
        self.context, self._queue = _core.open_device(device.address)
        self.key = self.context
        self._widest = device.largest_buffer_bytes - _LEAD_BYTES if device.is_cpu else 0  # of a view with gaps

    def queue(self) -> int:
        return self._queue

    def holds(self, x: object) -> bool:
        return isinstance(x, np.ndarray)

    def view(self, x: Array) -> View:
        return self._usable(view_of_bytes(x.shape, x.strides, x.dtype, self.address(x)))

    def _usable(self, view: View) -> View:
        """A buffer also holds the gaps between the elements. With them it may be too large, and a device with its own
        memory would write back gaps that another thread is filling."""
        most = max(self._widest, math.prod(view.shape) * view.dtype.itemsize)
        return view if view.strides is None or span_bytes(view) <= most else view._replace(strides=None)

    def address(self, x: Array) -> int:
        return int(x.ctypes.data)

    def empty(self, shape: Shape, dtype: DType) -> Array:
        """It starts on a cache line, so that a vector is stored in one access."""
        room = np.empty(math.prod(shape) * dtype.itemsize + 64, np.uint8)
        return np.ndarray(shape, dtype, room.data, -self.address(room) % 64)

    def assign(self, target: Array, source: Array, factor: float = 1, conjugate: bool = False) -> None:
        if conjugate and source.dtype.kind == "c":
            source = np.conjugate(source, out=target)
        if factor != 1:
            np.multiply(source, factor, out=target)
        elif source is not target:
            np.copyto(target, source, casting="unsafe")

    def from_host(self, x: Array) -> Array:
        return x

    def to_host(self, x: Array) -> Array:
        return x

    def take(self, x: Array, what: str) -> Array:
        return np.asarray(x)

    def memory(self, x: Array, is_read: bool = True) -> _core.Memory:
        memory = _core.Memory(x, self.context, self._queue, self.is_cpu)
        if is_read and not self.is_cpu:
            memory.upload()
        return memory

    def enqueue(
        self, baked: Baked, arrays: Sequence[Array], memories: Sequence[_core.Memory], numbers: _core.Numbers | None
    ) -> None:
        baked.plan.enqueue(self._queue, memories, None, numbers, None)

    def run(self, baked: Baked, inputs: Sequence[Array], output: Array, is_blank: bool) -> None:
        try:
            super().run(baked, inputs, output, is_blank)
        except BaseException:  # also Ctrl-C: the arrays must not be freed while kernels use them
            self.wait()
            raise

    def wait(self) -> None:
        _core.finish(self._queue)

    def collect(self, x: Array, memory: _core.Memory) -> None:
        memory.download()

    def check_writable(self, x: Array) -> None:
        if not x.flags.writeable:
            raise ValueError("out is read-only")

    def userdata(self, arrays: Sequence[Array]) -> Userdata:
        """A callback's pointer is the start of a buffer, which an array of the host need not be aligned for. So each
        array has a copy, and the same one however often it is given."""
        given = [x.reshape(-1).view(np.uint8) for x in arrays]
        keys = [(x.ctypes.data, x.size) for x in given]
        pairs = list(zip(keys, given, strict=True))
        distinct = dict(pairs) | {key: x for key, x in pairs if x.flags.writeable}
        for x, y in itertools.combinations(distinct.values(), 2):
            if (x.flags.writeable or y.flags.writeable) and np.shares_memory(x, y):
                raise ValueError("arrays of userdata overlap in part, and each is copied: pass the whole array to both")
        copies = {key: (x, _core.Memory(x, self.context, self._queue, False)) for key, x in distinct.items()}
        return [copies[key] for key in keys]

    @contextmanager
    def using(self, userdata: Userdata, output: Array) -> Iterator[None]:
        copies = {memory: x for x, memory in userdata}
        written = [memory for memory, x in copies.items() if x.flags.writeable]
        if any(np.shares_memory(copies[memory], self.to_host(output)) for memory in written):
            raise ValueError("out overlaps userdata, which is copied: let the post-callback read its output instead")
        for memory in copies:
            memory.upload()
        yield
        for memory in written:
            memory.download()


@functools.cache
def _opened(device: Device) -> Host:
    return Host(device)


@functools.cache
def host(choice: Device | int | None) -> Host:
    return _opened(chosen_device(choice))
