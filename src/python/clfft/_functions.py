"""The transforms of scipy.fft. There are four signatures, and a factory for each."""

from __future__ import annotations

from collections.abc import Callable
from operator import index
from typing import Any, Protocol, TypeVar

from ._apply import apply, direct_layout
from ._arrays import locate
from ._cache import effort_of, runner_for
from ._compiler import uncompiled
from ._cuda import Cuda
from ._devices import Device, Effort, defaults
from ._place import Array, Shape
from ._plan import run_as
from ._repeats import remember, repeated
from ._transform import FAMILIES, Integers, Norm, check_workers, integers, transform_of

_Function = TypeVar("_Function", bound=Callable[..., Array])

_SUMMARIES = {
    "fft": "The discrete Fourier transform",
    "ifft": "The inverse discrete Fourier transform",
    "rfft": "The Fourier transform of real data",
    "irfft": "The real data that has a given half spectrum,",
    "hfft": "The real spectrum of Hermitian data, of which half is given,",
    "ihfft": "Half of the Hermitian data that has a given real spectrum,",
    "dct": "The discrete cosine transform",
    "idct": "The inverse discrete cosine transform",
    "dst": "The discrete sine transform",
    "idst": "The inverse discrete sine transform",
}
_PARAMETERS = {
    "x": "An array of NumPy, PyTorch, CuPy or PyOpenCL, or what NumPy can convert.",
    "type": "1, 2, 3 or 4.",
    "n": "The length of the transform. The input is cropped, or padded with zeros, to suit it.",
    "axis": "The axis to transform.",
    "s": "The length of the transform along each axis. The input is cropped, or padded with zeros, to suit it.",
    "axes": "The axes to transform; None for the last len(s), or for all. A real transform halves the last of them.",
    "norm": 'Which of a transform and its inverse is scaled: "backward" (the default), "forward", or "ortho" for both.',
    "overwrite_x": "Ignored. To transform in place, pass out=x.",
    "workers": "Checked as by SciPy, and otherwise ignored: a device uses all its cores.",
    "orthogonalize": 'Weigh the edges so that the matrix is orthogonal. By default, only if norm is "ortho".',
    "plan": "A clfft.Plan of this same transform, to run in place of a cached one.",
    "out": "An array like x, of the result's shape and type, to hold the result.",
    "effort": '"quick", "estimate", "measure", or "auto" for the first and later the second. See clfft.defaults.',
    "device": "For an array of the host, one of clfft.devices() or its index.",
}


def _published(function: _Function, family: str, suffix: str) -> _Function:
    name = function.__name__ = function.__qualname__ = family + suffix
    function.__module__ = "clfft"
    axes = {"": "one axis", "2": "two axes", "n": "any number of axes"}[suffix]
    listed = "".join(f"\n    {key}: {_PARAMETERS[key]}" for key in function.__annotations__ if key != "return")
    function.__doc__ = (
        f"{_SUMMARIES[family]} along {axes}, as scipy.fft.{name}.\n\nArgs:{listed}\n\n"
        "Returns:\n    An array of the same package as x, on the same device."
    )
    return uncompiled(function)


def _call(
    family: str,
    x: Array,
    arguments: tuple[Any, ...],
    workers: int | None,
    plan: Any,
    out: Array | None,
    effort: Effort | None,
    device: Device | int | None,
) -> Array:
    if workers is not None:
        check_workers(workers)
    call = (family, arguments, defaults.effort if effort is None else effort)
    is_simple = plan is None and out is None and device is None
    if is_simple and (result := repeated(call, x)) is not None:
        return result

    place, array = locate(x, device)
    view = place.view(array)
    transform, effort = transform_of(FAMILIES[family], view.shape, *arguments), effort_of(effort)
    if plan is not None:
        return run_as(plan, transform, array, out)
    result = apply(transform, place, array, view, out, effort)
    if is_simple and isinstance(place, Cuda) and (layout := direct_layout(transform, view)) and layout.recipe:
        remember(call, array, place, layout, runner_for(place, layout.recipe, effort))
    return result


class OneAxis(Protocol):
    def __call__(
        self,
        x: Array,
        n: int | None = None,
        axis: int = -1,
        norm: Norm = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        *,
        plan: Any = None,
        out: Array | None = None,
        effort: Effort | None = None,
        device: Device | int | None = None,
    ) -> Array: ...


def _one_axis(family: str) -> OneAxis:
    def function(
        x: Array,
        n: int | None = None,
        axis: int = -1,
        norm: Norm = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        *,
        plan: Any = None,
        out: Array | None = None,
        effort: Effort | None = None,
        device: Device | int | None = None,
    ) -> Array:
        arguments = (None if n is None else index(n), index(axis), norm)
        return _call(family, x, arguments, workers, plan, out, effort, device)

    return _published(function, family, "")


class SeveralAxes(Protocol):
    def __call__(
        self,
        x: Array,
        s: Integers = None,
        axes: Integers = ...,
        norm: Norm = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        *,
        plan: Any = None,
        out: Array | None = None,
        effort: Effort | None = None,
        device: Device | int | None = None,
    ) -> Array: ...


def _several_axes(family: str, usual_axes: Shape | None = None) -> SeveralAxes:
    def function(
        x: Array,
        s: Integers = None,
        axes: Integers = usual_axes,
        norm: Norm = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        *,
        plan: Any = None,
        out: Array | None = None,
        effort: Effort | None = None,
        device: Device | int | None = None,
    ) -> Array:
        arguments = (integers(s, "shape"), integers(axes, "axes"), norm)
        return _call(family, x, arguments, workers, plan, out, effort, device)

    return _published(function, family, "2" if usual_axes else "n")


class TrigOneAxis(Protocol):
    def __call__(
        self,
        x: Array,
        type: int = 2,
        n: int | None = None,
        axis: int = -1,
        norm: Norm = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        orthogonalize: bool | None = None,
        *,
        out: Array | None = None,
        effort: Effort | None = None,
        device: Device | int | None = None,
    ) -> Array: ...


def _trig_one_axis(family: str) -> TrigOneAxis:
    def function(
        x: Array,
        type: int = 2,
        n: int | None = None,
        axis: int = -1,
        norm: Norm = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        orthogonalize: bool | None = None,
        *,
        out: Array | None = None,
        effort: Effort | None = None,
        device: Device | int | None = None,
    ) -> Array:
        arguments = (None if n is None else index(n), index(axis), norm, index(type), orthogonalize)
        return _call(family, x, arguments, workers, None, out, effort, device)

    return _published(function, family, "")


class TrigSeveralAxes(Protocol):
    def __call__(
        self,
        x: Array,
        type: int = 2,
        s: Integers = None,
        axes: Integers = ...,
        norm: Norm = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        orthogonalize: bool | None = None,
        *,
        out: Array | None = None,
        effort: Effort | None = None,
        device: Device | int | None = None,
    ) -> Array: ...


def _trig_several_axes(family: str) -> TrigSeveralAxes:
    def function(
        x: Array,
        type: int = 2,
        s: Integers = None,
        axes: Integers = None,
        norm: Norm = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        orthogonalize: bool | None = None,
        *,
        out: Array | None = None,
        effort: Effort | None = None,
        device: Device | int | None = None,
    ) -> Array:
        arguments = (integers(s, "shape"), integers(axes, "axes"), norm, index(type), orthogonalize)
        return _call(family, x, arguments, workers, None, out, effort, device)

    return _published(function, family, "n")


fft, fft2, fftn = _one_axis("fft"), _several_axes("fft", (-2, -1)), _several_axes("fft")
ifft, ifft2, ifftn = _one_axis("ifft"), _several_axes("ifft", (-2, -1)), _several_axes("ifft")
rfft, rfft2, rfftn = _one_axis("rfft"), _several_axes("rfft", (-2, -1)), _several_axes("rfft")
irfft, irfft2, irfftn = _one_axis("irfft"), _several_axes("irfft", (-2, -1)), _several_axes("irfft")
hfft, hfft2, hfftn = _one_axis("hfft"), _several_axes("hfft", (-2, -1)), _several_axes("hfft")
ihfft, ihfft2, ihfftn = _one_axis("ihfft"), _several_axes("ihfft", (-2, -1)), _several_axes("ihfft")
dct, dctn = _trig_one_axis("dct"), _trig_several_axes("dct")
idct, idctn = _trig_one_axis("idct"), _trig_several_axes("idct")
dst, dstn = _trig_one_axis("dst"), _trig_several_axes("dst")
idst, idstn = _trig_one_axis("idst"), _trig_several_axes("idst")
