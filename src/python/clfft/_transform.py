"""From SciPy's arguments to a transform. Nothing here touches an array."""

from __future__ import annotations

import functools
import math
import numbers
import operator
import os
from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple, SupportsIndex, TypeAlias

from ._errors import ArgumentError
from ._place import Shape

Norm: TypeAlias = Literal["backward", "ortho", "forward"] | None
Integers: TypeAlias = SupportsIndex | Iterable[SupportsIndex] | None
Kind: TypeAlias = Literal["complex", "from_real", "to_real", "dct", "dst"]


class Family(NamedTuple):
    """What a function's name says, apart from the number of axes."""

    kind: Kind
    is_inverse: bool
    is_backward: bool = False  # the exponent is positive


FAMILIES = {
    "fft": Family("complex", False),
    "ifft": Family("complex", True, True),
    "rfft": Family("from_real", False),
    "irfft": Family("to_real", True, True),
    "hfft": Family("to_real", False),
    "ihfft": Family("from_real", True, True),
    "dct": Family("dct", False),
    "idct": Family("dct", True),
    "dst": Family("dst", False),
    "idst": Family("dst", True),
}


class Transform(NamedTuple):
    """A linear map along some axes. Its input is first cropped, or padded with zeros. The last axis is the halved one.

    A cosine or sine transform may weigh its edges, which are the elements that its definition treats apart.
    """

    kind: Kind
    is_backward: bool
    axes: Shape
    lengths: Shape
    scale: float = 1
    type: int = 0
    edges_before: float = 1
    edges_after: float = 1

    def _counts(self, is_halved: bool) -> Shape:
        return (*self.lengths[:-1], self.lengths[-1] // 2 + 1) if is_halved else self.lengths

    def input_counts(self) -> Shape:
        return self._counts(self.kind == "to_real")

    def output_shape(self, shape: Shape) -> Shape:
        counts = dict(zip(self.axes, self._counts(self.kind == "from_real"), strict=True))
        return tuple(counts.get(axis, count) for axis, count in enumerate(shape))

    def edges(self, length: int) -> tuple[slice, ...]:
        first, last = slice(0, 1), slice(length - 1, length)
        if self.kind == "dst":
            return (last,)
        return (first, last) if self.type == 1 else (first,)

    def needs_conjugation(self) -> bool:
        """The library's transform from reals is forward, and that to reals backward."""
        return self.kind == ("from_real" if self.is_backward else "to_real")

    def adjoint(self) -> Transform:
        """Of a halved axis, each bin that stands for two must also be weighed, which this leaves out.

        Type III is the transpose of type II with its edge halved, and DCT-I a symmetric matrix with its edges halved.
        """
        if self.kind not in ("dct", "dst"):
            opposite: dict[Kind, Kind] = {"complex": "complex", "from_real": "to_real", "to_real": "from_real"}
            return self._replace(kind=opposite[self.kind], is_backward=not self.is_backward)
        is_dct1 = self.kind == "dct" and self.type == 1
        return self._replace(
            type=_opposite_type(self.type),
            edges_before=self.edges_after * (2 if self.type == 2 or is_dct1 else 1),
            edges_after=self.edges_before / (2 if self.type == 3 or is_dct1 else 1),
        )


def _opposite_type(type: int) -> int:
    return {2: 3, 3: 2}.get(type, type)


def integers(values: Integers, name: str) -> Shape | None:
    if values is None:
        return None
    try:
        listed: Any = (values,) if type(values) is not tuple and isinstance(values, numbers.Number) else values
        return tuple(map(operator.index, listed))
    except TypeError as error:
        raise ValueError(f"{name} must be a scalar or iterable of integers") from error


def check_workers(workers: int) -> None:
    """A device uses all its cores, so a valid number changes nothing."""
    cores = os.cpu_count() or 1
    if workers == 0:
        raise ValueError("workers must not be zero")
    if workers < -cores:
        raise ValueError(f"workers value out of range; got {workers}, and the least is {-cores}")


def checked_axes(axes: Sequence[int], rank: int) -> Shape:
    if any(not -rank <= axis < rank for axis in axes):
        raise ValueError(f"axes exceeds dimensionality of input: the array has {rank}, and they are {tuple(axes)}")
    result = tuple(axis % rank for axis in axes)
    if len(set(result)) < len(result):
        raise ValueError(f"all axes must be unique, and they are {tuple(axes)}")
    return result


def checked_axis(axis: int, rank: int) -> int:
    if not -rank <= axis < rank:
        raise IndexError(f"axis {axis} is out of range for an array of {rank} dimensions")
    return axis % rank


def _axes_and_lengths(family: Family, shape: Shape, s: Shape | None, axes: Shape | None) -> tuple[Shape, Shape]:
    if axes is None:
        if s is not None and len(s) > len(shape):
            raise ValueError(f"shape requires more axes than are present: s has {len(s)}, and the array {len(shape)}")
        axes = tuple(range(0 if s is None else len(shape) - len(s), len(shape)))
    axes = checked_axes(axes, len(shape))
    if s is not None and axes and len(s) != len(axes):
        raise ValueError("when given, axes and shape arguments have to be of the same length")
    if not axes and family.kind in ("from_real", "to_real"):
        raise ValueError("at least 1 axis must be transformed")
    lengths = [shape[axis] if s is None or s[i] == -1 else s[i] for i, axis in enumerate(axes)]
    if family.kind == "to_real" and s is None and lengths[-1] > 0:
        lengths[-1] = max(2 * (lengths[-1] - 1), 1)
    return axes, tuple(lengths)


def _scale(norm: Norm, is_inverse: bool, points: int) -> float:
    if norm not in (None, "backward", "ortho", "forward"):
        raise ValueError(f'Invalid norm value {norm!r}, should be "backward", "ortho" or "forward"')
    if norm == "ortho":
        return 1 / math.sqrt(points)
    return 1 / points if is_inverse != (norm == "forward") else 1


@functools.lru_cache(maxsize=1024)
def transform_of(
    family: Family,
    shape: Shape,
    s: Shape | int | None,
    axes: Shape | int | None,
    norm: Norm,
    type: int = 0,
    orthogonalize: bool | None = None,
) -> Transform:
    """`axes` is a number for a function of one axis, and then `s` is its length."""
    if isinstance(axes, int):
        axes = (checked_axis(axes, len(shape)),)
        usual = 2 * (shape[axes[0]] - 1) if family.kind == "to_real" else shape[axes[0]]
        lengths: Shape = (s if isinstance(s, int) else usual,)
    else:
        axes, lengths = _axes_and_lengths(family, shape, (s,) if isinstance(s, int) else s, axes)
    if any(length < 1 for length in lengths):
        raise ValueError(f"invalid number of data points ({lengths[0] if len(axes) == 1 else list(lengths)}) specified")
    if family.kind not in ("dct", "dst"):
        scale = _scale(norm, family.is_inverse, math.prod(lengths))
        return Transform(family.kind, family.is_backward, axes, lengths, scale)

    if type not in (1, 2, 3, 4):
        raise ValueError(f"invalid {family.kind.upper()} type {type}: it must be 1, 2, 3 or 4")
    is_dct1 = family.kind == "dct" and type == 1
    if is_dct1 and 1 in lengths:
        raise ArgumentError("a DCT of type 1 needs at least 2 points")
    periods = (2 * (length + (-1 if is_dct1 else 1 if type == 1 else 0)) for length in lengths)
    scale = _scale(norm, family.is_inverse, math.prod(periods))
    type = _opposite_type(type) if family.is_inverse else type
    weight = math.sqrt(2) if (norm == "ortho" if orthogonalize is None else orthogonalize) else 1
    before, after = weight if type == 3 or is_dct1 else 1, 1 / weight if type == 2 or is_dct1 else 1
    return Transform(family.kind, False, axes, lengths, scale, type, before, after)
