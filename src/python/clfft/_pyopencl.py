"""PyOpenCL's arrays."""

from __future__ import annotations

import functools
import math
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import pyopencl as cl
import pyopencl.array
import pyopencl.clmath
import pyopencl.tools

from . import _core
from ._place import Array, Baked, DType, Place, Shape, UnsupportedTypeError, Userdata, View, real_of, view_of_bytes

# PyOpenCL's own arithmetic takes contiguous arrays only. Each axis has its count and its two strides in bytes.
_ASSIGN = """
__kernel void assign(__global char* target, long to, __global const char* source, long from,
                     __global const long* axes, int rank, FACTOR real_factor, FACTOR imaginary_factor) {
  long rest = get_global_id(0);
  for (int axis = rank - 1; axis >= 0; --axis) {
    const long index = rest % axes[3 * axis];
    rest /= axes[3 * axis];
    to += index * axes[3 * axis + 1];
    from += index * axes[3 * axis + 2];
  }
  __global TARGET* const y = (__global TARGET*)(target + to);
  __global const SOURCE* const x = (__global const SOURCE*)(source + from);
  y[0] = READ(0) * real_factor;
  if (TARGET_IS_COMPLEX) y[1] = SOURCE_IS_COMPLEX ? READ(1) * imaginary_factor : 0;
}
"""
_launching = threading.Lock()  # a kernel holds one set of arguments


def _scalar_name(dtype: DType) -> str:
    if dtype.kind not in "biufc" or dtype.char in "gG" or not dtype.isnative:
        raise UnsupportedTypeError(f"PyOpenCL arrays of {dtype} are not supported")
    names = {"?": "uchar", "e": "half", "F": "float", "D": "double"}
    return names.get(dtype.char) or str(pyopencl.tools.dtype_to_ctype(dtype))


def _factor_type(target: DType) -> DType:
    return real_of(target) if target.kind in "fc" else np.dtype(np.int32)


@functools.lru_cache(maxsize=64)
def _assigning_kernel(context: Any, target: DType, source: DType) -> Any:
    names = {
        "TARGET": _scalar_name(target),
        "SOURCE": _scalar_name(source),
        "FACTOR": _scalar_name(_factor_type(target)),
        "TARGET_IS_COMPLEX": int(target.kind == "c"),
        "SOURCE_IS_COMPLEX": int(source.kind == "c"),
        "READ(i)": "vload_half(i, x)" if source.char == "e" else "x[i]",
    }
    pragma = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" if "double" in names.values() else ""
    definitions = "".join(f"#define {name} {value}\n" for name, value in names.items())
    return cl.Program(context, pragma + definitions + _ASSIGN).build().assign


class OpenCL(Place):
    """Work goes on the array's queue, after the events of all its arrays."""

    name = "a PyOpenCL array of the same context"

    def __init__(self, like: Array) -> None:
        if like.queue is None:
            raise ValueError("the PyOpenCL array has no queue: give it one with with_queue()")
        self._queue, self._allocator = like.queue, like.allocator
        device = self._queue.device
        self.context = like.context.int_ptr
        self.key = (self.context, device.int_ptr)
        self.is_cpu = bool(device.type & cl.device_type.CPU)
        self._touched: list[Array] = []

    def queue(self) -> int:
        return int(self._queue.int_ptr)

    def holds(self, x: Array) -> bool:
        return isinstance(x, pyopencl.array.Array) and x.context.int_ptr == self.context

    def view(self, x: Array) -> View:
        return view_of_bytes(x.shape, x.strides, x.dtype, x.offset)

    def _buffer(self, x: Array) -> int:
        if x.base_data is None:  # the array is empty
            return 0
        if not isinstance(x.base_data, cl.MemoryObjectHolder):
            raise TypeError("PyOpenCL arrays must lie in buffers, and not in shared virtual memory")
        return int(x.base_data.int_ptr)

    def address(self, x: Array) -> int:
        return (self._buffer(x) << 64) + int(x.offset)

    def empty(self, shape: Shape, dtype: DType) -> Array:
        return pyopencl.array.empty(self._queue, shape, dtype, allocator=self._allocator)

    def zeros(self, shape: Shape, dtype: DType) -> Array:
        return pyopencl.array.zeros(self._queue, shape, dtype, allocator=self._allocator)

    def assign(self, target: Array, source: Array, factor: float = 1, conjugate: bool = False) -> None:
        if 0 in target.shape:
            return
        axes = np.array([*zip(target.shape, target.strides, source.strides, strict=True), (1, 0, 0)], np.int64)
        table = cl.Buffer(self._queue.context, cl.mem_flags.READ_ONLY | cl.mem_flags.COPY_HOST_PTR, hostbuf=axes)
        number = _factor_type(target.dtype).type
        arguments = (target.base_data, np.int64(target.offset), source.base_data, np.int64(source.offset), table)
        factors = (np.int32(len(axes)), number(factor), number(-factor if conjugate else factor))
        with _launching:
            kernel = _assigning_kernel(self._queue.context, target.dtype, source.dtype)
            waits = target.events + source.events
            done = kernel(self._queue, (math.prod(target.shape),), None, *arguments, *factors, wait_for=waits)
        target.add_event(done)

    def rounded(self, x: Array) -> Array:
        return pyopencl.clmath.rint(x)

    def presentable(self, x: Array) -> Array:
        return x if x.flags.forc else self.copy(x, x.dtype)

    def from_host(self, x: Array) -> Array:
        return pyopencl.array.to_device(self._queue, np.array(x, order="C"), allocator=self._allocator)

    def to_host(self, x: Array) -> Array:
        return self.packed(x, x.dtype).get(self._queue)

    def memory(self, x: Array, is_read: bool = True) -> _core.Memory:
        return _core.Memory(self._buffer(x), x.offset)

    def enqueue(
        self, baked: Baked, arrays: Sequence[Array], memories: Sequence[_core.Memory], numbers: _core.Numbers | None
    ) -> None:
        arrays = [*arrays, *self._touched]
        events = [event for x in arrays for event in x.events]
        done = baked.plan.enqueue(self.queue(), memories, None, numbers, [event.int_ptr for event in events])
        event = cl.Event.from_int_ptr(done, retain=False)
        for x in arrays:
            x.add_event(event)

    def wait(self) -> None:
        self._queue.finish()

    @contextmanager
    def using(self, userdata: Userdata, output: Array) -> Iterator[None]:
        self._touched = [x for x, _ in userdata]
        yield
