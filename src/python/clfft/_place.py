"""A place is a kind of array on one device. It is all that the rest of the package knows of NumPy, PyTorch, CuPy and
PyOpenCL, beside what their arrays have in common: `shape`, `reshape` and slices."""

from __future__ import annotations

import abc
from collections.abc import Hashable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from . import _core
from ._devices import Device

Array: TypeAlias = Any
Shape: TypeAlias = tuple[int, ...]
DType: TypeAlias = "np.dtype[Any]"
Userdata: TypeAlias = Sequence[tuple[Array, _core.Memory]]

FLOAT32: DType = np.dtype("float32")
FLOAT64: DType = np.dtype("float64")
COMPLEX64: DType = np.dtype("complex64")
COMPLEX128: DType = np.dtype("complex128")


class UnsupportedTypeError(TypeError):
    """No device computes in this type."""


class Baked(NamedTuple):
    plan: _core.Plan
    scratch_bytes: int
    table_bytes: int
    passes: int
    steps: int


class View(NamedTuple):
    """How an array lies in memory. Strides count elements, and are None where the library cannot take the array."""

    shape: Shape
    strides: Shape | None
    dtype: DType


def packed_strides(shape: Shape) -> Shape:
    strides = [1] * len(shape)
    for axis in range(len(shape) - 1, 0, -1):
        strides[axis - 1] = strides[axis] * shape[axis]
    return tuple(strides)


def view_of_bytes(shape: Shape, strides: Shape, dtype: DType, address: int) -> View:
    size = dtype.itemsize or 1
    if address % size or not dtype.isnative:
        return View(shape, None, dtype)
    steps = []
    for count, stride in zip(shape, strides, strict=True):
        if count > 1 and (stride < 0 or stride % size):
            return View(shape, None, dtype)
        steps.append(stride // size if count > 1 else 0)
    return View(shape, tuple(steps), dtype)


def is_packed(view: View) -> bool:
    return view.strides is not None and all(
        count == 1 or stride == packed
        for count, stride, packed in zip(view.shape, view.strides, packed_strides(view.shape), strict=True)
    )


def span_bytes(view: View) -> int:
    """From the first byte of a view that has strides to its last."""
    last = sum((count - 1) * stride for count, stride in zip(view.shape, view.strides or (), strict=True))
    return (last + 1) * view.dtype.itemsize


def floating(dtype: DType) -> DType:
    """The type in which SciPy transforms one."""
    if dtype.kind not in "fc":
        return FLOAT64
    if dtype.char in "gG":
        raise UnsupportedTypeError("no device computes in long double: convert the array to float64 or complex128")
    return FLOAT32 if dtype.char == "e" else np.dtype(dtype.char)


def real_of(dtype: DType) -> DType:
    return FLOAT64 if dtype.char in "dD" else FLOAT32


def complex_of(dtype: DType) -> DType:
    return COMPLEX128 if dtype.char in "dD" else COMPLEX64


class Place(abc.ABC):
    name: str  # of its arrays, for messages
    key: Hashable  # equal where plans can be shared
    context: int
    device: Device | None = None  # that was chosen for arrays of the host
    is_cpu = False
    waits = False  # a run returns only when it has ended
    lends_scratch = False
    xp: Any = None  # a module with NumPy's functions for these arrays, if there is one

    @abc.abstractmethod
    def queue(self) -> int: ...

    @abc.abstractmethod
    def holds(self, x: object) -> bool: ...

    @abc.abstractmethod
    def view(self, x: Array) -> View: ...

    @abc.abstractmethod
    def address(self, x: Array) -> int:
        """Of the first element. It serves only to tell whether arrays overlap."""

    @abc.abstractmethod
    def empty(self, shape: Shape, dtype: DType) -> Array: ...

    @abc.abstractmethod
    def assign(self, target: Array, source: Array, factor: float = 1, conjugate: bool = False) -> None:
        """Arrays of one shape, and of any strides and types. They are the same elements, or do not overlap."""

    @abc.abstractmethod
    def from_host(self, x: Array) -> Array: ...

    @abc.abstractmethod
    def to_host(self, x: Array) -> Array: ...

    @abc.abstractmethod
    def memory(self, x: Array, is_read: bool = True) -> _core.Memory: ...

    @abc.abstractmethod
    def enqueue(
        self, baked: Baked, arrays: Sequence[Array], memories: Sequence[_core.Memory], numbers: _core.Numbers | None
    ) -> None:
        """`arrays` are all that the run touches, and `memories` those that the library is given."""

    @abc.abstractmethod
    def wait(self) -> None: ...

    def collect(self, x: Array, memory: _core.Memory) -> None:  # noqa: B027
        """Lets the array's owner see what the library has written."""

    def is_capturing(self) -> bool:
        return False

    def current(self) -> AbstractContextManager[object]:
        """Around the array package's own arithmetic, which may need the arrays' device to be the current one."""
        return nullcontext()

    def tracks(self, x: Array) -> bool:
        """Whether gradients must flow to the array, or from it."""
        return False

    def permuted(self, x: Array, axes: Sequence[int]) -> Array:
        return x.transpose(tuple(axes))

    def reversed(self, x: Array) -> Array:
        """Along every axis."""
        return x[(slice(None, None, -1),) * len(x.shape)] if x.shape else x

    def rounded(self, x: Array) -> Array:
        with self.current():
            return self.xp.round(x)

    def presentable(self, x: Array) -> Array:
        """A result whose axes were moved, in a form that its package can work with."""
        return x

    def check_writable(self, x: Array) -> None:  # noqa: B027
        pass

    def userdata(self, arrays: Sequence[Array]) -> Userdata:
        """Those of all a plan's callbacks."""
        return [(x, self.memory(x)) for x in arrays]

    @contextmanager
    def using(self, userdata: Userdata, output: Array) -> Iterator[None]:
        """Around a run whose callbacks may read and write these arrays."""
        yield

    def run(self, baked: Baked, inputs: Sequence[Array], output: Array, is_blank: bool) -> None:
        """One transform. A blank output has no contents yet, not even between its elements."""
        read = [self.memory(x) for x in inputs]
        written = read[0] if output is inputs[0] else self.memory(output, not is_blank)
        self.enqueue(baked, [*inputs, output], [read[0], written, *read[1:]], None)
        self.collect(output, written)

    def take(self, x: Array, what: str) -> Array:
        """A further operand. Lists and NumPy's arrays are copied to the device."""
        if self.holds(x):
            return x
        if hasattr(x, "shape") and not isinstance(x, np.ndarray | np.generic):
            raise TypeError(f"{what} must be {self.name}, as the other arrays are, or a NumPy array")
        return self.from_host(np.asarray(x))

    def moved(self, x: Array, source: int, destination: int) -> Array:
        """With an axis in another position. Both count from 0."""
        order = [axis for axis in range(len(x.shape)) if axis != source]
        return x if source == destination else self.permuted(x, [*order[:destination], source, *order[destination:]])

    def readable(self, x: Array, dtype: DType) -> tuple[Array, Shape]:
        """The array or a copy, of that type, and its strides."""
        view = self.view(x)
        if view.strides is not None and view.dtype == dtype:
            return x, view.strides
        return self.copy(x, dtype), packed_strides(view.shape)

    def copy(self, x: Array, dtype: DType, conjugate: bool = False) -> Array:
        result = self.empty(tuple(x.shape), dtype)
        self.assign(result, x, conjugate=conjugate)
        return result

    def packed(self, x: Array, dtype: DType) -> Array:
        view = self.view(x)
        return x if view.dtype == dtype and is_packed(view) else self.copy(x, dtype)

    def zeros(self, shape: Shape, dtype: DType) -> Array:
        return self.from_host(np.zeros(shape, dtype))

    def overlap(self, x: Array, y: Array) -> bool:
        """Whether the spans of two arrays meet. The library can take both."""
        return -span_bytes(self.view(y)) < self.address(y) - self.address(x) < span_bytes(self.view(x))

    def check_out(self, out: Array, shape: Shape, dtype: DType) -> View:
        if not self.holds(out):
            raise TypeError(f"out must be {self.name}, as the input is")
        view = self.view(out)
        if view.shape != shape:
            raise ValueError(f"out has the shape {view.shape}, and the result {shape}")
        if view.dtype != dtype:
            raise TypeError(f"out has the type {view.dtype}, and the result {dtype}")
        if 0 not in shape and any(n > 1 and step == 0 for n, step in zip(shape, view.strides or (), strict=False)):
            raise ValueError("out is a broadcast view, whose elements share their memory")
        self.check_writable(out)
        return view
