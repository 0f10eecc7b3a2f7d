"""PyTorch's tensors."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from torch.autograd import forward_ad
from torch.utils.dlpack import to_dlpack

from . import _core
from ._cuda import Capsule, Cuda
from ._devices import Device
from ._errors import DeviceError
from ._numpy import Host, host
from ._place import Array, DType, Place, Shape, UnsupportedTypeError, Userdata, View, packed_strides

_TORCH_TYPES = {t: getattr(torch, t.name) for t in map(np.dtype, "?bBhHiIqQefdFD") if hasattr(torch, t.name)}
_NUMPY_TYPES = {theirs: ours for ours, theirs in _TORCH_TYPES.items()}
# Those that NumPy lacks are converted, as these are.
_LIKE_TYPES: dict[object, DType] = {torch.bfloat16: np.dtype("float16"), torch.complex32: np.dtype("complex64")}


class Tensors(Place):
    """The part of a place that is the same on every device."""

    where: torch.device
    xp: Any = torch

    def holds(self, x: object) -> bool:
        return isinstance(x, torch.Tensor) and x.device == self.where

    def view(self, x: Array) -> View:
        dtype = _NUMPY_TYPES.get(x.dtype)
        if dtype is not None:
            strides = None if x.is_conj() or x.is_neg() else x.stride()  # a conjugation or a negation may be pending
            return View(tuple(x.shape), strides, dtype)
        if x.dtype not in _LIKE_TYPES:
            raise UnsupportedTypeError(f"tensors of {x.dtype} are not supported")
        return View(tuple(x.shape), None, _LIKE_TYPES[x.dtype])

    def address(self, x: Array) -> int:
        return int(x.data_ptr())

    def empty(self, shape: Shape, dtype: DType) -> Array:
        return torch.empty(shape, dtype=_TORCH_TYPES[dtype], device=self.where)

    def zeros(self, shape: Shape, dtype: DType) -> Array:
        return torch.zeros(shape, dtype=_TORCH_TYPES[dtype], device=self.where)

    def assign(self, target: Array, source: Array, factor: float = 1, conjugate: bool = False) -> None:
        if source is not target:
            target.copy_(source.conj() if conjugate else source)
        elif conjugate:
            target.conj_physical_()
        if factor != 1:
            target.mul_(factor)

    def from_host(self, x: Array) -> Array:
        return torch.from_numpy(np.array(x, x.dtype.newbyteorder("="), order="C")).to(self.where)

    def to_host(self, x: Array) -> Array:
        return x.detach().cpu().resolve_conj().resolve_neg().numpy()

    def tracks(self, x: Array) -> bool:
        if x.requires_grad and torch.is_grad_enabled():
            return True
        return forward_ad._current_level >= 0 and forward_ad.unpack_dual(x).tangent is not None

    def permuted(self, x: Array, axes: Sequence[int]) -> Array:
        return x.permute(tuple(axes))

    def reversed(self, x: Array) -> Array:
        return x.flip(tuple(range(x.ndim)))

    def check_writable(self, x: Array) -> None:
        if self.tracks(x):
            raise ValueError("out cannot be a tensor that requires a gradient")
        torch.autograd.graph.increment_version(x)  # so that PyTorch notices if a gradient needed the old contents


class TorchOnCuda(Tensors, Cuda):
    def __init__(self, index: int) -> None:
        super().__init__(index)
        self.where = torch.device("cuda", index)
        self.name = f"a tensor on {self.where}"

    def stream(self) -> int:
        # torch.cuda.current_stream() takes as long as a small transform. This is what torch.compile's code calls.
        return int(torch._C._cuda_getCurrentRawStream(self.index))

    def is_capturing(self) -> bool:
        if not self.stream():
            return False
        if torch._C._cuda_getDevice() == self.index:
            return bool(torch.cuda.is_current_stream_capturing())
        with torch.cuda.device(self.index):
            return bool(torch.cuda.is_current_stream_capturing())

    def exported(self, x: Array) -> Capsule:
        return to_dlpack(x)

    def exported_if_plain(self, x: Array) -> Capsule | None:
        if x.is_conj() or x.is_neg() or self.tracks(x) or _is_tracing() or _is_in_functorch():
            return None
        try:
            return to_dlpack(x)
        except (RuntimeError, BufferError):  # a layout or a type that DLPack lacks
            return None

    def allocator(self, shape: Shape, dtype: DType) -> Callable[[], Array]:
        # That of torch.compile's code, too. It takes half of torch.empty's time, and knows only the current device.
        empty_here, current = torch._C._dynamo.guards._empty_strided_cuda, torch._C._cuda_getDevice
        arguments = (shape, packed_strides(shape), _TORCH_TYPES[dtype])
        return lambda: empty_here(*arguments) if current() == self.index else self.empty(shape, dtype)

    def wait(self) -> None:
        torch.cuda.current_stream(self.index).synchronize()


class TorchOnHost(Tensors, Host):
    """It shares the context, the queue and so the plans of NumPy's place on the same device."""

    name = "a tensor on the CPU"
    where = torch.device("cpu")

    def __init__(self, arrays: Host) -> None:
        vars(self).update(vars(arrays))

    def view(self, x: Array) -> View:
        return self._usable(super().view(x))

    def take(self, x: Array, what: str) -> Array:
        return Place.take(self, x, what)

    def memory(self, x: Array, is_read: bool = True) -> _core.Memory:
        return super().memory(x.detach().numpy(), is_read)

    def userdata(self, arrays: Sequence[Array]) -> Userdata:
        return super().userdata([x.detach().numpy() for x in arrays])


_on_cuda = functools.cache(TorchOnCuda)
_on_host = functools.cache(TorchOnHost)
_is_tracing, _is_in_functorch = torch._C._is_tracing, torch._C._are_functorch_transforms_active


def place_of(x: Array, device: Device | int | None) -> Place:
    if _is_tracing():
        raise NotImplementedError("torch.jit.trace cannot record clfft's kernels: use torch.compile")
    if _is_in_functorch():
        raise NotImplementedError("clfft cannot run under torch.vmap or torch.func: use batches and torch.autograd")
    if x.layout is not torch.strided:
        raise TypeError(f"tensors of the layout {x.layout} are not supported")
    if x.is_cuda and torch.version.hip is None:
        return _on_cuda(x.get_device())
    if x.device.type != "cpu":
        raise DeviceError(f"tensors can be on the CPU or on NVIDIA's GPUs, and this one is on {x.device}")
    return _on_host(host(device))
