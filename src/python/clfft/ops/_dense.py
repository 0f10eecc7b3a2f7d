"""Dense matrices. Axes before the last two are a batch."""

from __future__ import annotations

import math

import numpy as np

from .. import _core
from .._compiler import uncompiled
from .._devices import Device
from .._place import Array, DType, Place, View, is_packed
from ._running import INT32, check_rank, operands, plan_for, precision, real_type, run


def _as_stored(place: Place, x: Array, dtype: DType) -> tuple[Array, bool]:
    """A transposed view needs no copy."""
    shape, strides, own_type = place.view(x)
    if strides is not None and own_type == dtype and not is_packed(place.view(x)):
        swapped = View((*shape[:-2], shape[-1], shape[-2]), (*strides[:-2], strides[-1], strides[-2]), dtype)
        if is_packed(swapped):
            return x, True
    return place.packed(x, dtype), False


@uncompiled
def matmul(
    a: Array, b: Array, c: Array | None = None, *, alpha: float = 1, beta: float = 1, device: Device | int | None = None
) -> Array:
    """alpha a @ b, plus beta c if c is given. Either of a and b may be one matrix for the other's whole batch."""
    place, (a, b, c) = operands(device, a=a, b=b, c=c)
    check_rank(a, "a", 2, or_more=True)
    check_rank(b, "b", 2, or_more=True)
    (*a_batch, m, k), (*b_batch, rows, n) = a.shape, b.shape
    if k != rows or (a_batch != b_batch and a_batch and b_batch):
        raise ValueError(f"matrices of the shapes {tuple(a.shape)} and {tuple(b.shape)} cannot be multiplied")
    shape, dtype = (*(a_batch or b_batch), m, n), real_type(place, a, b, c)
    if c is not None and tuple(c.shape) != shape:
        raise ValueError(f"c has the shape {tuple(c.shape)}, and the product {shape}")
    if k == 0 or 0 in shape:
        result = place.zeros(shape, dtype)
        if c is not None:
            place.assign(result, c, beta)
        return result
    result = place.empty(shape, dtype) if c is None else place.copy(c, dtype)
    (a, a_is_transposed), (b, b_is_transposed) = _as_stored(place, a, dtype), _as_stored(place, b, dtype)
    sizes = {"m": m, "n": n, "k": k, "batch": math.prod(shape[:-2])}
    forms = {
        "transposeA": a_is_transposed,
        "transposeB": b_is_transposed,
        "sharedA": not a_batch,
        "sharedB": not b_batch,
    }
    plan = plan_for(place, _core.gemm, precision=precision(dtype), **sizes, **forms)
    run(place, plan, [a, b, result], [2], alpha, 0 if c is None else beta)
    return result


@uncompiled
def transpose(a: Array, *, device: Device | int | None = None) -> Array:
    """A contiguous copy with the last two axes exchanged, of any type of number."""
    place, (a,) = operands(device, a=a)
    check_rank(a, "a", 2, or_more=True)
    (*batch, rows, columns), _, dtype = place.view(a)
    if dtype.kind not in "biufc" or dtype.char in "gG":
        raise TypeError(f"arrays of {dtype} are not supported")
    dtype = dtype.newbyteorder("=")
    result = place.empty((*batch, columns, rows), dtype)
    if 0 not in a.shape:
        sizes = {"rows": rows, "columns": columns, "batch": math.prod(batch)}
        plan = plan_for(place, _core.transpose, elementBytes=dtype.itemsize, **sizes)
        run(place, plan, [place.packed(a, dtype), result], [1])
    return result


def _matrices(a: Array, name: str, square: bool) -> tuple[tuple[int, ...], int, int]:
    check_rank(a, name, 2, or_more=True)
    *batch, rows, columns = a.shape
    if 0 in a.shape or (square and rows != columns):
        raise ValueError(
            f"{name} must be {'square and ' if square else ''}not empty, and has the shape {tuple(a.shape)}"
        )
    return tuple(batch), rows, columns


def _check_regular(place: Place, status: Array) -> None:
    columns = place.to_host(status).reshape(-1)
    if (singular := np.flatnonzero(columns >= 0)).size:
        which = f"matrix {singular[0]} of the batch" if len(columns) > 1 else "the matrix"
        raise np.linalg.LinAlgError(f"{which} is singular: the pivot of column {columns[singular[0]]} is zero")


def _factored(place: Place, a: Array, dtype: DType, pivoting: bool = True, determinant: bool = False) -> list[Array]:
    batch, rows, columns = _matrices(a, "a", determinant)
    sizes = {"rows": rows, "columns": columns, "batch": math.prod(batch)}
    plan = plan_for(place, _core.lu, precision=precision(dtype), noPivoting=not pivoting, **sizes)
    arrays = [place.copy(a, dtype), place.empty((*batch, min(rows, columns)), INT32), place.empty((*batch, 1), INT32)]
    if determinant:
        arrays.append(place.empty((*batch, 2), dtype))
    run(place, plan, arrays, range(len(arrays)))
    return arrays


@uncompiled
def lu_factor(a: Array, *, pivoting: bool = True, device: Device | int | None = None) -> tuple[Array, Array]:
    """P a = L U, as scipy.linalg.lu_factor: the factors in one matrix, and the row that each row was exchanged with.

    A singular matrix leaves a zero on the diagonal.
    """
    place, (a,) = operands(device, a=a)
    factors, pivots, _ = _factored(place, a, real_type(place, a), pivoting)
    return factors, pivots


@uncompiled
def lu_solve(
    factored: tuple[Array, Array], b: Array, *, transposed: bool = False, device: Device | int | None = None
) -> Array:
    """Solves a x = b, or with a transposed, from what lu_factor gives. b is a vector or a matrix for each a."""
    place, (factors, pivots, b) = operands(device, factors=factored[0], pivots=factored[1], b=b)
    batch, order, _ = _matrices(factors, "the factors", square=True)
    if tuple(pivots.shape) != (*batch, order):
        raise ValueError(f"the pivots have the shape {tuple(pivots.shape)}, and the factors {tuple(factors.shape)}")
    if tuple(b.shape[: len(batch) + 1]) != (*batch, order) or len(b.shape) > len(batch) + 2:
        raise ValueError(f"b has the shape {tuple(b.shape)}, and the matrix {tuple(factors.shape)}")
    dtype = real_type(place, factors, b)
    x = place.copy(b, dtype)
    if 0 not in x.shape:
        sizes = {"order": order, "columns": math.prod(b.shape[len(batch) + 1 :]), "batch": math.prod(batch)}
        plan = plan_for(place, _core.solve, precision=precision(dtype), transposeA=bool(transposed), **sizes)
        run(place, plan, [place.packed(factors, dtype), place.packed(pivots, INT32), x], [2])
    return x


@uncompiled
def solve(a: Array, b: Array, *, device: Device | int | None = None) -> Array:
    """Solves a x = b. It waits for the device, to raise numpy.linalg.LinAlgError if a is singular."""
    place, (a, b) = operands(device, a=a, b=b)
    _matrices(a, "a", square=True)
    factors, pivots, status = _factored(place, a, real_type(place, a, b))
    _check_regular(place, status)
    return lu_solve((factors, pivots), b, device=device)


@uncompiled
def slogdet(a: Array, *, device: Device | int | None = None) -> tuple[Array, Array]:
    """The sign of the determinant, and the logarithm of its magnitude."""
    place, (a,) = operands(device, a=a)
    dtype = real_type(place, a)
    both = _factored(place, a, dtype, determinant=True)[3]
    sign, logarithm = (place.copy(both[..., i : i + 1], dtype).reshape(tuple(a.shape[:-2])) for i in range(2))
    return sign, logarithm


@uncompiled
def inv(a: Array, *, device: Device | int | None = None) -> Array:
    """The inverse. It waits for the device, to raise numpy.linalg.LinAlgError if a is singular."""
    place, (a,) = operands(device, a=a)
    batch, order, _ = _matrices(a, "a", square=True)
    dtype = real_type(place, a)
    plan = plan_for(place, _core.inverse, precision=precision(dtype), order=order, batch=math.prod(batch))
    result, status = place.copy(a, dtype), place.empty((*batch, 1), INT32)
    run(place, plan, [result, place.empty((*batch, order), INT32), status], [0, 2])
    _check_regular(place, status)
    return result
