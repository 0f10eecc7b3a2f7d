"""Clusters, flows, potentials and queens."""

from __future__ import annotations

from operator import index
from typing import Any, Literal, NamedTuple

import numpy as np

from .. import _core
from .._arrays import locate
from .._compiler import uncompiled
from .._devices import Device
from .._place import Array
from ._running import INT32, INT64, check_rank, on_host, operands, plan_for, positive, precision, real_type, run

_STARTS = ("k-means++", "first")  # as in clFFT.kmeans.h, where given centres follow
_OUTCOMES = ("running", "converged", "diverged")


def _check_shape(x: Array, name: str, shape: tuple[int, ...]) -> None:
    if tuple(x.shape) != shape:
        raise ValueError(f"{name} must have the shape {shape}, and not {tuple(x.shape)}")


class Clusters(NamedTuple):
    """The centres, each point's label, and for each pass the sum of the squared distances to the centres."""

    centres: Array
    labels: Array
    history: Array
    converged: bool


@uncompiled
def kmeans(
    points: Array,
    clusters: int | Array,
    *,
    start: Literal["k-means++", "first"] = "k-means++",
    seed: int = 0,
    passes: int = 500,
    threshold: int = 0,
    device: Device | int | None = None,
) -> Clusters:
    """Lloyd's algorithm on the rows of `points`, until a pass changes at most `threshold` labels.

    `clusters` is the first centres, or else their number. They are then drawn by k-means++, or are the first points.
    """
    given = None if isinstance(clusters, int | np.integer) else clusters
    place, (points, given) = operands(device, points=points, clusters=given)
    check_rank(points, "the points", 2)
    if start not in _STARTS:
        raise ValueError(f"start must be 'k-means++' or 'first', and is {start!r}")
    (count, features), dtype = points.shape, real_type(place, points)
    if given is not None:
        check_rank(given, "the first centres", 2)
        clusters = given.shape[0]
        _check_shape(given, "the first centres", (clusters, features))
    fields = {"points": count, "features": features, "clusters": positive(clusters, "clusters"), "seed": index(seed)}
    fields |= {"passes": positive(passes, "passes"), "threshold": index(threshold), "precision": precision(dtype)}
    plan = plan_for(place, _core.kmeans, start=_STARTS.index(start) if given is None else len(_STARTS), **fields)
    centres = place.empty((index(clusters), features), dtype) if given is None else place.copy(given, dtype)
    labels, status, history = place.empty((count,), INT32), place.empty((2,), INT32), place.empty((passes,), dtype)
    run(place, plan, [place.packed(points, dtype), centres, labels, status, history], range(1, 5))
    done, changed = place.to_host(status).tolist()
    return Clusters(centres, labels, history[:done], changed <= threshold)


class Flow(NamedTuple):
    """Each cell's density, three momenta and energy; each iteration's residual; and "running", "converged" or
    "diverged"."""

    state: Array
    residuals: Array
    outcome: str


@uncompiled
def euler(
    volumes: Array,
    neighbours: Array,
    normals: Array,
    mach: float,
    iterations: int,
    *,
    angle: float = 0,
    cfl: float | None = 1,
    tolerance: float = 0,
    state: Array | None = None,
    device: Device | int | None = None,
) -> Flow:
    """Relaxes the compressible Euler equations towards a steady state, in the precision of `volumes`.

    Args:
        volumes: One for each cell.
        neighbours: For each cell and each of its 3 to 6 faces, the cell across it, -1 for a wall, or -2 for the
            free stream.
        normals: For each cell and face, the outward vector of three numbers whose length is the face's area.
        mach: Of the free stream, whose density is 1.4 and whose pressure is 1.
        iterations: The most that are made.
        angle: Of the free stream, in degrees from x towards y.
        cfl: The Courant number. None takes the classic benchmark's step, on cells of four faces.
        tolerance: It stops once the residual is below this.
        state: To start from, in place of the free stream.
        device: For arrays of the host.
    """
    place, (volumes, state) = operands(device, volumes=volumes, state=state)
    dtype = real_type(place, volumes)
    across = on_host(neighbours, INT32, "neighbours", 2)
    cells, faces = across.shape
    fields: dict[str, Any] = {"volumes": on_host(volumes, np.float64, "volumes"), "neighbours": across}
    fields["normals"] = on_host(normals, np.float64, "normals", 3)
    _check_shape(volumes, "volumes", (cells,))
    _check_shape(fields["normals"], "normals", (cells, faces, 3))
    if state is not None:
        _check_shape(state, "state", (cells, 5))
    if cfl is not None:
        if not cfl > 0:
            raise ValueError(f"cfl must be above 0, and is {cfl}")
        fields |= {"faces": positive(faces, "the number of faces"), "cfl": float(cfl)}
    elif faces != 4:
        raise ValueError(f"the classic step is for cells of 4 faces, and these have {faces}")
    fields |= {"mach": float(mach), "angle": float(angle), "tolerance": float(tolerance), "cells": cells}
    fields |= {"iterations": positive(iterations, "iterations"), "givenState": state is not None}
    plan = plan_for(place, _core.euler, precision=precision(dtype), **fields)
    result = place.empty((cells, 5), dtype) if state is None else place.copy(state, dtype)
    status, residuals = place.empty((2,), INT32), place.empty((iterations,), dtype)
    run(place, plan, [result, status, residuals], range(3))
    done, outcome = place.to_host(status).tolist()
    return Flow(result, residuals[:done], _OUTCOMES[outcome])


@uncompiled
def molecule_size(spheres: Array) -> float:
    """A molecule's electrostatic size, from a row of x, y, z and the radius for each atom."""
    rows = on_host(spheres, np.float64, "the spheres", 2)
    _check_shape(rows, "the spheres", (len(rows), 4))
    return _core.measure_molecule(rows)


@uncompiled
def potential(
    atoms: Array,
    vertices: Array,
    *,
    salinity: float = 0,
    projection: float = 0,
    size: float = 0,
    inside: float = 1,
    outside: float = 80,
    device: Device | int | None = None,
) -> Array:
    """The electrostatic potential at each vertex of a molecule's surface, in kcal / (mol e). Lengths are in angstroms.

    Args:
        atoms: A row of x, y, z and the charge for each.
        vertices: A row of x, y, z and the outward unit normal for each.
        salinity: Of a monovalent salt, in mol / l.
        projection: How far from its vertex, along the normal, a potential is taken.
        size: What molecule_size gives. It is needed with a salinity or a projection.
        inside: The dielectric constant of the molecule.
        outside: That of the solvent.
        device: For arrays of the host.
    """
    place, (atoms, vertices) = operands(device, atoms=atoms, vertices=vertices)
    for name, x, columns in (("atoms", atoms, 4), ("vertices", vertices, 6)):
        check_rank(x, name, 2)
        _check_shape(x, name, (x.shape[0], columns))
    if not (inside > 0 and outside > 0):
        raise ValueError(f"the dielectric constants must be above 0, and are {inside} and {outside}")
    dtype = real_type(place, atoms, vertices)
    medium = {
        "salinity": salinity,
        "projection": projection,
        "moleculeSize": size,
        "inside": inside,
        "outside": outside,
    }
    sizes = {"atomCount": atoms.shape[0], "vertexCount": vertices.shape[0], "precision": precision(dtype)}
    plan = plan_for(place, _core.potential, **sizes, **{name: float(value) for name, value in medium.items()})
    atoms = place.copy(atoms, dtype)  # which is aligned to a row, as the library needs
    result = place.empty((vertices.shape[0],), dtype)
    run(place, plan, [atoms, place.packed(vertices, dtype), result], [2])
    return result


class Queens(NamedTuple):
    """The solutions, and their classes under the square's eight symmetries."""

    solutions: int
    classes: int


@uncompiled
def queens(order: int, *, device: Device | int | None = None) -> Queens:
    """Counts the ways to place `order` queens on a board of that side so that none attacks another."""
    place, _ = locate(0, device)
    counts = np.zeros(3, INT64)
    run(place, plan_for(place, _core.queens, order=positive(order, "order")), [counts], [0])
    return Queens(int(counts[0]), int(counts[1]))
