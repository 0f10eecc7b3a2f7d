"""What the arrays of PyTorch and CuPy on NVIDIA's GPUs have in common."""

from __future__ import annotations

import abc
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np

from . import _core
from ._place import Array, Baked, DType, Place, Shape

Capsule: TypeAlias = Any  # of DLPack; it keeps its array alive

_BYTE = np.dtype(np.uint8)


class Cuda(Place):
    """Work goes on the caller's current stream. Their allocator orders its memory by that stream, so scratch may be
    given back as soon as the work is enqueued."""

    lends_scratch = True

    def __init__(self, index: int) -> None:
        self.index = index
        self.context = self.key = _core.cuda_context(index)

    @abc.abstractmethod
    def stream(self) -> int: ...

    @abc.abstractmethod
    def exported(self, x: Array) -> Capsule: ...

    @abc.abstractmethod
    def exported_if_plain(self, x: Array) -> Capsule | None:
        """None unless the capsule says all that matters to a transform. The array may be on any device."""

    def allocator(self, shape: Shape, dtype: DType) -> Callable[[], Array]:
        """As `empty`, for many calls."""
        return lambda: self.empty(shape, dtype)

    def memory(self, x: Array, is_read: bool = True) -> _core.Memory:
        return _core.Memory(self.exported(x))

    def queue(self) -> int:
        return _core.cuda_queue(self.stream())

    def run(self, baked: Baked, inputs: Sequence[Array], output: Array, is_blank: bool) -> None:
        """There is nothing to upload or to collect."""
        self.enqueue(baked, (), (self.memory(inputs[0]), self.memory(output), *map(self.memory, inputs[1:])), None)

    def enqueue(
        self, baked: Baked, arrays: Sequence[Array], memories: Sequence[_core.Memory], numbers: _core.Numbers | None
    ) -> None:
        scratch = self.empty((baked.scratch_bytes,), _BYTE) if baked.scratch_bytes else None
        baked.plan.enqueue(self.queue(), memories, None if scratch is None else self.memory(scratch), numbers, None)
