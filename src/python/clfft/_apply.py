"""Runs a transform on an array."""

from __future__ import annotations

import importlib
from collections.abc import Callable

from ._cache import Recipe, Runner, runner_for
from ._devices import Effort
from ._layout import MOST_AXES, FourierRecipe, Layout, layout_of, recipe_of
from ._place import Array, Place, View, floating
from ._transform import Transform

Runners = Callable[[Place, Recipe, Effort], Runner]

# Between and around so many axes, and beside the two parts of a complex number, a packed array has few enough others.
MOST_AT_ONCE = MOST_AXES - 2


def apply(
    transform: Transform,
    place: Place,
    x: Array,
    view: View,
    out: Array | None,
    effort: Effort,
    runners: Runners = runner_for,
) -> Array:
    if place.tracks(x):
        if out is not None:
            raise ValueError("out= cannot be used with a tensor that requires a gradient")
        return importlib.import_module("._gradients", __package__).transformed(transform, place, x, effort, runners)
    if not 0 < len(transform.axes) <= MOST_AT_ONCE:
        return _in_parts(transform, place, x, view, out, effort, runners)

    layout = layout_of(transform, view)
    out_view = None if out is None else place.check_out(out, layout.out_shape, layout.out_type)
    if layout.recipe is None:
        return delivered(place, place.zeros(layout.out_shape, layout.out_type), out)
    source = x
    if layout.copies:
        source = place.copy(x, layout.in_type, layout.changes_input and transform.needs_conjugation())
        _weigh_edges(transform, place, source, transform.edges_before)

    recipe, target = (None, None) if out_view is None else _into(transform, place, layout, source, out, out_view)
    if recipe is None:
        recipe, target = layout.recipe, place.empty(layout.out_shape, layout.out_type)
    runners(place, recipe, effort).run(place, (source,), target, True, layout.data_bytes)
    if layout.changes_output:
        if transform.needs_conjugation():
            place.assign(target, target, conjugate=True)
        _weigh_edges(transform, place, target, transform.edges_after)
    return target if out is None else out if recipe.in_place else delivered(place, target, out)


def direct_layout(transform: Transform, view: View) -> Layout | None:
    """None unless `apply` only allocates the result and runs one plan, for an array without gradients."""
    if not 0 < len(transform.axes) <= MOST_AT_ONCE:
        return None
    layout = layout_of(transform, view)
    return None if layout.copies or layout.changes_output else layout


def delivered(place: Place, result: Array, out: Array | None) -> Array:
    if out is None or out is result:
        return result
    place.assign(out, result)
    return out


def _into(
    transform: Transform, place: Place, layout: Layout, source: Array, out: Array, out_view: View
) -> tuple[FourierRecipe | None, Array]:
    """A recipe that writes the caller's array directly, if there is one, and what to give it as its output."""
    if out_view.strides is None:
        return None, None
    in_place = out_view == layout.source and place.address(out) == place.address(source)
    if not in_place and place.overlap(source, out):
        return None, None
    recipe = recipe_of(transform, layout.source, out_view.strides, in_place)
    return (recipe, source if in_place else out) if len(recipe.batch_axes) <= MOST_AXES else (None, None)


def _weigh_edges(transform: Transform, place: Place, x: Array, weight: float) -> None:
    if weight == 1:
        return
    for axis, length in zip(transform.axes, transform.lengths, strict=True):
        for edge in transform.edges(length):
            if edge.start < x.shape[axis]:  # or else it is padding
                part = x[(slice(None),) * axis + (edge,)]
                place.assign(part, part, weight)


def _in_parts(
    transform: Transform, place: Place, x: Array, view: View, out: Array | None, effort: Effort, runners: Runners
) -> Array:
    """No axes, or more than one plan takes. A halved axis comes first from reals, and last on the way to them."""
    if not transform.axes:
        if out is not None:
            place.check_out(out, view.shape, floating(view.dtype))
        return x if out is None else delivered(place, place.copy(x, floating(view.dtype)), out)
    split = len(transform.axes) - MOST_AT_ONCE
    leading = transform._replace(axes=transform.axes[:split], lengths=transform.lengths[:split], scale=1)
    if transform.kind in ("from_real", "to_real"):
        leading = leading._replace(kind="complex")
    trailing = transform._replace(axes=transform.axes[split:], lengths=transform.lengths[split:])
    first, second = (leading, trailing) if transform.kind == "to_real" else (trailing, leading)
    between = apply(first, place, x, view, None, effort, runners)
    return apply(second, place, between, place.view(between), out, effort, runners)
