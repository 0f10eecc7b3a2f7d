"""From a transform and the strides of its arrays to a plan of the library."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from . import _core
from ._place import DType, Shape, View, complex_of, floating, packed_strides, real_of
from ._transform import Transform

Axis: TypeAlias = Shape  # a length, and its strides in the input and in the output

MOST_AXES = 8  # of each kind, transformed or not
INTERLEAVED, HERMITIAN, REAL = 1, 3, 5  # as in clFFT.h
_LAYOUTS = {"complex": (INTERLEAVED, INTERLEAVED), "from_real": (REAL, HERMITIAN), "to_real": (HERMITIAN, REAL)}


class FourierRecipe(NamedTuple):
    transform: Transform
    is_double: bool
    axes: tuple[Axis, ...]
    batch_axes: tuple[Axis, ...]
    stored: Shape | None  # where the input is padded, its elements along each axis
    in_place: bool

    def create(self, context: int, effort: int) -> _core.Plan:
        kind, scale = self.transform.kind, self.transform.scale
        backward = self.transform.is_backward
        plan = _core.Plan(context, self.axes, self.batch_axes, self.is_double, self.in_place, backward, scale, effort)
        if kind in _LAYOUTS:
            plan.set_layouts(*_LAYOUTS[kind])
        else:
            plan.set_trig_kind(len(self.axes), self.transform.type + (4 if kind == "dst" else 0))
        if self.stored is not None:
            plan.set_input_window(self.stored)
        return plan


def merged(axes: Iterable[Shape]) -> tuple[Shape, ...]:
    """As few batch axes as reach the same elements, the fastest in the output first. Further strides may follow."""
    result: list[Shape] = []
    for count, *strides in sorted((axis for axis in axes if axis[0] > 1), key=lambda axis: axis[2]):
        if result and strides == [result[-1][0] * stride for stride in result[-1][1:]]:
            result[-1] = (result[-1][0] * count, *result[-1][1:])
        else:
            result.append((count, *strides))
    return tuple(result)


def types_of(transform: Transform, dtype: DType) -> tuple[DType, DType]:
    """Those of the library's input and output."""
    dtype = floating(dtype)
    if transform.kind == "from_real":
        if dtype.kind == "c":
            raise TypeError("x must be a real sequence")
        return dtype, complex_of(dtype)
    if transform.kind == "to_real":
        return complex_of(dtype), real_of(dtype)
    return (complex_of(dtype),) * 2 if transform.kind == "complex" else (dtype, dtype)


def recipe_of(transform: Transform, source: View, out_strides: Shape, in_place: bool) -> FourierRecipe:
    shape, in_strides = source.shape, source.strides or packed_strides(source.shape)
    others = [(shape[a], in_strides[a], out_strides[a]) for a in range(len(shape)) if a not in transform.axes]
    axes = [(n, in_strides[a], out_strides[a]) for a, n in zip(transform.axes, transform.lengths, strict=True)]
    if transform.kind in ("dct", "dst") and source.dtype.kind == "c":  # the two parts are transformed apart
        axes, others = ([(n, 2 * i, 2 * o) for n, i, o in group] for group in (axes, others))
        others.append((2, 1, 1))
    wanted = transform.input_counts()
    stored = tuple(min(shape[axis], count) for axis, count in zip(transform.axes, wanted, strict=True))
    return FourierRecipe(
        transform._replace(axes=(), lengths=(), edges_before=1, edges_after=1),
        source.dtype.char in "dD",
        tuple(reversed(axes)),
        merged(others),
        None if stored == wanted else stored[::-1],
        in_place,
    )


class Layout(NamedTuple):
    """What a call does for an input that lies in a certain way, if it makes the output itself."""

    in_type: DType
    out_type: DType
    out_shape: Shape
    source: View  # of the input, or of its copy
    copies: bool
    changes_input: bool  # before the library sees it
    changes_output: bool
    recipe: FourierRecipe | None  # None if there is nothing to transform
    data_bytes: int


@functools.lru_cache(maxsize=1024)
def layout_of(transform: Transform, view: View) -> Layout:
    in_type, out_type = types_of(transform, view.dtype)
    out_shape = transform.output_shape(view.shape)
    conjugates = transform.needs_conjugation()
    changes_input = transform.edges_before != 1 or (conjugates and transform.kind == "to_real")
    changes_output = transform.edges_after != 1 or (conjugates and transform.kind == "from_real")
    copies = changes_input or view.strides is None or view.dtype != in_type
    if not copies:
        copies = len(recipe_of(transform, view, packed_strides(out_shape), False).batch_axes) > MOST_AXES
    source = View(view.shape, packed_strides(view.shape), in_type) if copies else view
    recipe = None if 0 in view.shape else recipe_of(transform, source, packed_strides(out_shape), False)
    data_bytes = math.prod(out_shape) * out_type.itemsize
    return Layout(in_type, out_type, out_shape, source, copies, changes_input, changes_output, recipe, data_bytes)
