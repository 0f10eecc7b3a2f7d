"""Sparse matrices and graphs, in compressed rows."""

from __future__ import annotations

from operator import index
from typing import Any

import numpy as np

from .. import _core
from .._arrays import locate
from .._compiler import uncompiled
from .._devices import Device
from .._place import Array
from ._running import INT32, on_host, operands, plan_for, precision, real_type, run


def _pattern(indices: Array, indptr: Array) -> tuple[Array, Array]:
    columns, offsets = on_host(indices, np.uint32, "indices"), on_host(indptr, np.uint64, "indptr")
    if len(offsets) < 2 or offsets[-1] != len(columns):
        raise ValueError(f"indptr must have a start for each row, and end with the number of indices, {len(columns)}")
    return columns, offsets


class SparseMatrix:
    """A matrix whose pattern is analysed once, for many products `matrix @ x`.

    Args:
        matrix: A sparse matrix of SciPy or CuPy, or the three arrays (data, indices, indptr) of its compressed rows.
        columns: Needed with three arrays.
        like: An array on the device where the products are to run. By default, that is where the data is.
        device: For arrays of the host.

    Attributes:
        data: The values. They may be changed in place between products.
    """

    @uncompiled
    def __init__(
        self, matrix: Any, columns: int | None = None, *, like: Array | None = None, device: Device | int | None = None
    ) -> None:
        if hasattr(matrix, "tocsr"):
            rows = matrix.tocsr()
            matrix, columns = (rows.data, rows.indices, rows.indptr), rows.shape[1]
        if columns is None or len(matrix) != 3:
            raise TypeError("give a sparse matrix, or (data, indices, indptr) and the number of columns")
        indices, offsets = _pattern(*matrix[1:])
        self._place, (_, data) = operands(device, like=like, data=matrix[0])
        if tuple(data.shape) != indices.shape:
            raise ValueError(f"data has the shape {tuple(data.shape)}, and there are {len(indices)} indices")
        self.shape, self.dtype = (len(offsets) - 1, index(columns)), real_type(self._place, data)
        self.data = self._place.packed(data, self.dtype)
        pattern = {"rows": self.shape[0], "columns": self.shape[1], "offsets": offsets, "indices": indices}
        self._plan = plan_for(self._place, _core.spmv, precision=precision(self.dtype), **pattern)

    @uncompiled
    def multiply(self, x: Array, y: Array | None = None, *, alpha: float = 1, beta: float = 1) -> Array:
        """alpha matrix @ x, plus beta y if y is given, in the matrix's precision."""
        place, (x, y, data) = operands(self._place.device, False, x=x, y=y, data=self.data)
        if place.key != self._place.key:
            raise TypeError(f"x must be {self._place.name}; make the matrix for this array with like=")
        real_type(place, x, y)
        for name, vector, length in (("x", x, self.shape[1]), ("y", y, self.shape[0])):
            if vector is not None and tuple(vector.shape) != (length,):
                raise ValueError(f"{name} has the shape {tuple(vector.shape)}, and the matrix {self.shape}")
        result = place.empty(self.shape[:1], self.dtype) if y is None else place.copy(y, self.dtype)
        arrays = [place.packed(data, self.dtype), place.packed(x, self.dtype), result]
        run(place, self._plan, arrays, [2], alpha, 0 if y is None else beta)
        return result

    def __matmul__(self, x: Array) -> Array:
        return self.multiply(x)


@uncompiled
def spmv(matrix: Any, x: Array, *, device: Device | int | None = None) -> Array:
    """One product of a sparse matrix, as SparseMatrix takes it, with a vector."""
    _, x = locate(x, device)
    return SparseMatrix(matrix, x.shape[0] if x.shape else 0, like=x, device=device) @ x


@uncompiled
def bfs(graph: Any, source: int, *, device: Device | int | None = None) -> tuple[Array, Array]:
    """Breadth-first search of a directed graph: a square sparse matrix, or the arrays (indices, indptr) of one.

    Returns:
        For each vertex, the least number of arcs from the source, and a parent on such a path. Both are -1 if the
        vertex cannot be reached, and the source is its own parent.
    """
    if hasattr(graph, "tocsr"):
        if graph.shape[0] != graph.shape[1]:
            raise ValueError(f"a graph's matrix must be square, and has the shape {graph.shape}")
        rows = graph.tocsr()
        graph = (rows.indices, rows.indptr)
    targets, offsets = _pattern(*graph)
    place, _ = locate(graph[0], device)
    vertices = len(offsets) - 1
    if not 0 <= index(source) < vertices:
        raise ValueError(f"the source is {source}, and the vertices are numbered from 0 to {vertices - 1}")
    plan = plan_for(place, _core.bfs, vertices=vertices, offsets=offsets, targets=targets)
    levels, parents = place.empty((vertices,), INT32), place.empty((vertices,), INT32)
    run(place, plan, [place.from_host(np.array([source], INT32)), levels, parents], [1, 2])
    return levels, parents
