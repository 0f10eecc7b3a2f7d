"""Arrays in the host's memory."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from . import _core
from ._devices import Device, chosen_device
from ._place import Array, Baked, DType, Place, Shape, View, view_of_bytes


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

    def queue(self) -> int:
        return self._queue

    def holds(self, x: object) -> bool:
        return isinstance(x, np.ndarray)

    def view(self, x: Array) -> View:
        return view_of_bytes(x.shape, x.strides, x.dtype, self.address(x))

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

    def userdata(self, x: Array) -> _core.Memory:
        """A callback's pointer is the start of a buffer, which an array of the host need not be aligned for."""
        return _core.Memory(x.reshape(-1).view(np.uint8), self.context, self._queue, False)

    @contextmanager
    def using(self, userdata: Sequence[tuple[Array, _core.Memory]]) -> Iterator[None]:
        for _, memory in userdata:
            memory.upload()
        yield
        for x, memory in userdata:
            if self.to_host(x).flags.writeable:
                memory.download()


@functools.cache
def _opened(device: Device) -> Host:
    return Host(device)


@functools.cache
def host(choice: Device | int | None) -> Host:
    return _opened(chosen_device(choice))
