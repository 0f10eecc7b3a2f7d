"""PyTorch's gradients. Each is computed by the package's own functions, so it has a gradient in turn."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import torch

from ._apply import Runners, apply
from ._compiler import uncompiled
from ._devices import Effort
from ._layout import types_of
from ._place import Array, DType, Place, Shape
from ._transform import Transform

Convolve = Callable[[Array, Array, Any], Array]


def resized(x: Array, axes: Shape, counts: Shape) -> Array:
    """Cropped, or padded with zeros, at the end of each axis."""
    for axis, count in zip(axes, counts, strict=True):
        if x.shape[axis] != count:
            x = torch.nn.functional.pad(x, [0, 0] * (x.ndim - 1 - axis) + [0, count - x.shape[axis]])
    return x


def _weighed(transform: Transform, spectrum: Array, weight: float) -> Array:
    """Those bins of the halved axis that also stand for their mirror images."""
    axis, length = transform.axes[-1], transform.lengths[-1]
    weights = torch.ones(length // 2 + 1, dtype=spectrum.real.dtype, device=spectrum.device)
    weights[1 : (length + 1) // 2] = weight
    return spectrum * weights.reshape(-1, *[1] * (spectrum.ndim - 1 - axis))


class _Transformed(torch.autograd.Function):  # type: ignore[misc]
    """Its input has the type and the shape that the transform takes."""

    @staticmethod
    def forward(context: Any, x: Array, transform: Transform, place: Place, effort: Effort, runners: Runners) -> Array:
        context.call = (transform, place, effort, runners)
        return apply(transform, place, x.detach(), place.view(x), None, effort, runners)

    @staticmethod
    @uncompiled
    def backward(context: Any, gradient: Array) -> tuple[Array, None, None, None, None]:
        transform, place, effort, runners = context.call
        if transform.kind == "from_real":
            gradient = _weighed(transform, gradient, 0.5)
        result = apply(transform.adjoint(), place, gradient, place.view(gradient), None, effort, runners)
        return _weighed(transform, result, 2) if transform.kind == "to_real" else result, None, None, None, None

    @staticmethod
    def jvp(context: Any, tangent: Array, *_: None) -> Array:
        transform, place, effort, runners = context.call
        return apply(transform, place, tangent, place.view(tangent), None, effort, runners)


class _Convolved(torch.autograd.Function):  # type: ignore[misc]
    """In full, of two tensors of one type."""

    @staticmethod
    def forward(context: Any, a: Array, b: Array, axes: Shape, convolve: Convolve) -> Array:
        context.save_for_backward(a, b)
        context.save_for_forward(a, b)
        context.call = (axes, convolve)
        return convolve(a.detach(), b.detach(), "full")

    @staticmethod
    @uncompiled
    def backward(context: Any, gradient: Array) -> tuple[Array, ...]:
        """Each operand's gradient is a correlation with the other, summed over the axes that it was broadcast along."""
        (a, b), (axes, convolve) = context.saved_tensors, context.call
        gradients = [
            convolve(gradient, other.flip(axes).conj(), "valid").sum_to_size(own.shape) if is_needed else None
            for own, other, is_needed in zip((a, b), (b, a), context.needs_input_grad, strict=False)
        ]
        return (*gradients, None, None)

    @staticmethod
    def jvp(context: Any, a_tangent: Array, b_tangent: Array, *_: None) -> Array:
        (a, b), convolve = context.saved_tensors, context.call[1]
        return convolve(a_tangent, b, "full") + convolve(a, b_tangent, "full")


def convolved(a: Array, b: Array, dtype: DType, axes: Shape, convolve: Convolve) -> Array:
    return _Convolved.apply(a.to(getattr(torch, dtype.name)), b.to(getattr(torch, dtype.name)), axes, convolve)


def transformed(transform: Transform, place: Place, x: Array, effort: Effort, runners: Runners) -> Array:
    if not transform.axes:
        return x
    in_type, _ = types_of(transform, place.view(x).dtype)
    x = resized(x.to(getattr(torch, in_type.name)), transform.axes, transform.input_counts())
    return _Transformed.apply(x, transform, place, effort, runners)
