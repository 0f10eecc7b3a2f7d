"""Images. Axes before the last two are a batch."""

from __future__ import annotations

import math
from operator import index
from typing import Any, Literal

from .. import _core
from .._compiler import uncompiled
from .._devices import Device
from .._place import Array, Place
from ._running import check_rank, operands, plan_for, positive, precision, real_type, run

Edge = Literal["clamp", "zero", "wrap"]
_EDGES = ("clamp", "zero", "wrap")  # as in clFFT.ops.h
_WEIGHTS, _BOX_MEAN, _BOX_SUM = range(3)
_STEPS_AT_ONCE = 64  # between which Ctrl-C is heard


def _sizes(image: Array) -> dict[str, Any]:
    check_rank(image, "the image", 2, or_more=True)
    if 0 in image.shape:
        raise ValueError(f"the image is empty: its shape is {tuple(image.shape)}")
    return {"rows": image.shape[-2], "columns": image.shape[-1], "batch": math.prod(image.shape[:-2])}


def _stepped(place: Place, image: Array, weights: Array | None, edge: Edge, steps: int, **fields: int) -> Array:
    if edge not in _EDGES:
        raise ValueError(f"edge must be 'clamp', 'zero' or 'wrap', and is {edge!r}")
    dtype = real_type(place, image)
    fields |= {"precision": precision(dtype), "edge": _EDGES.index(edge), **_sizes(image)}
    image = place.packed(image, dtype)
    tables = [] if weights is None else [place.packed(weights, dtype)]
    for left in range(positive(steps, "steps"), 0, -_STEPS_AT_ONCE):
        result = place.empty(tuple(image.shape), dtype)
        plan = plan_for(place, _core.stencil, steps=min(left, _STEPS_AT_ONCE), **fields)
        run(place, plan, [image, result, *tables], [1])
        image = result
    return image


@uncompiled
def stencil(
    image: Array, weights: Array, *, edge: Edge = "clamp", steps: int = 1, device: Device | int | None = None
) -> Array:
    """Replaces each pixel, `steps` times, with the weighted sum of those around it, as scipy.ndimage.correlate.

    The weights have an odd number of rows and of columns. Outside the image lies its nearest pixel ("clamp"), "zero",
    or the image again ("wrap").
    """
    place, (image, weights) = operands(device, image=image, weights=weights)
    check_rank(weights, "the weights", 2)
    real_type(place, weights)
    rows, columns = weights.shape
    if rows % 2 == 0 or columns % 2 == 0:
        raise ValueError(f"the weights need an odd number of rows and of columns, and have {rows} and {columns}")
    return _stepped(place, image, weights, edge, steps, kind=_WEIGHTS, radiusY=rows // 2, radiusX=columns // 2)


@uncompiled
def box_filter(
    image: Array,
    radius: int | tuple[int, int],
    *,
    mean: bool = True,
    edge: Edge = "clamp",
    steps: int = 1,
    device: Device | int | None = None,
) -> Array:
    """The stencil that takes the mean, or else the sum, of a box. The radius may be a pair, of rows and of columns."""
    place, (image,) = operands(device, image=image)
    rows, columns = map(index, radius if isinstance(radius, tuple | list) else (radius, radius))
    if min(rows, columns) < 0:
        raise ValueError(f"the radius must not be negative, and is {radius}")
    kind = _BOX_MEAN if mean else _BOX_SUM
    return _stepped(place, image, None, edge, steps, kind=kind, radiusY=rows, radiusX=columns)


@uncompiled
def srad(
    image: Array,
    iterations: int = 100,
    step: float = 0.5,
    *,
    region: tuple[slice, slice] = (slice(None), slice(None)),
    device: Device | int | None = None,
) -> Array:
    """Smooths the speckle of an image of positive pixels and keeps its edges, by anisotropic diffusion.

    The length of a step is above 0 and at most 1. The speckle is measured in a region, such as np.s_[:32, :32].
    """
    place, (image,) = operands(device, image=image)
    fields, dtype = _sizes(image), real_type(place, image)
    rows, columns = range(fields["rows"])[region[0]], range(fields["columns"])[region[1]]
    if not rows or not columns or (rows.step, columns.step) != (1, 1):
        raise ValueError(f"the region must be a rectangle of the image that is not empty, and is {region}")
    fields |= {"regionTop": rows[0], "regionRows": len(rows), "regionLeft": columns[0], "regionColumns": len(columns)}
    fields |= {"lambda": float(step), "iterations": positive(iterations, "iterations"), "precision": precision(dtype)}
    result = place.empty(tuple(image.shape), dtype)
    run(place, plan_for(place, _core.srad, **fields), [place.packed(image, dtype), result], [1])
    return result
