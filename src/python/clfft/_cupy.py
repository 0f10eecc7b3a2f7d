"""CuPy's arrays."""

from __future__ import annotations

import functools
from contextlib import AbstractContextManager

import cupy

from ._cuda import Capsule, Cuda
from ._place import Array, DType, Place, Shape, View, view_of_bytes


class CuPy(Cuda):
    xp = cupy

    def __init__(self, index: int) -> None:
        super().__init__(index)
        self.name = f"a CuPy array on device {index}"

    def _is_current(self) -> bool:
        return bool(cupy.cuda.runtime.getDevice() == self.index)

    def current(self) -> AbstractContextManager[object]:
        device: AbstractContextManager[object] = cupy.cuda.Device(self.index)
        return device

    def stream(self) -> int:
        return int(cupy.cuda.get_current_stream(self.index).ptr)

    def is_capturing(self) -> bool:
        stream = cupy.cuda.get_current_stream(self.index)
        return bool(stream.ptr and stream.is_capturing())

    def holds(self, x: object) -> bool:
        return isinstance(x, cupy.ndarray) and x.device.id == self.index

    def view(self, x: Array) -> View:
        return view_of_bytes(x.shape, x.strides, x.dtype, x.data.ptr)

    def address(self, x: Array) -> int:
        return int(x.data.ptr)

    def empty(self, shape: Shape, dtype: DType) -> Array:
        if self._is_current():
            return cupy.ndarray(shape, dtype)
        with self.current():
            return cupy.ndarray(shape, dtype)

    def assign(self, target: Array, source: Array, factor: float = 1, conjugate: bool = False) -> None:
        with self.current():
            if conjugate and source.dtype.kind == "c":
                source = cupy.conjugate(source, out=target)
            if factor != 1:
                cupy.multiply(source, factor, out=target)
            elif source is not target:
                cupy.copyto(target, source, casting="unsafe")

    def zeros(self, shape: Shape, dtype: DType) -> Array:
        with self.current():
            return cupy.zeros(shape, dtype)

    def from_host(self, x: Array) -> Array:
        with self.current():
            return cupy.asarray(x)

    def to_host(self, x: Array) -> Array:
        return x.get()

    def exported(self, x: Array) -> Capsule:
        return x.__dlpack__(stream=-1)  # no wait, since the work goes on the current stream

    def exported_if_plain(self, x: Array) -> Capsule | None:
        # A capsule would round down a stride that is no whole number of elements.
        return self.exported(x) if x.flags.c_contiguous and x.dtype.kind in "fc" else None

    def wait(self) -> None:
        cupy.cuda.get_current_stream(self.index).synchronize()


_on_device = functools.cache(CuPy)


def place_of(x: Array) -> Place:
    return _on_device(x.device.id)
