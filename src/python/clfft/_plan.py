"""Plans that the user holds, and their callbacks."""

from __future__ import annotations

import inspect
import math
import re
import threading
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from operator import index
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from . import _core
from ._apply import MOST_AT_ONCE, apply, delivered
from ._arrays import locate
from ._cache import Recipe, Runner, effort_of
from ._compiler import uncompiled
from ._devices import Device, Effort
from ._layout import FourierRecipe, layout_of
from ._place import Array, Place, Userdata, View, is_packed, packed_strides
from ._transform import FAMILIES, Integers, Transform, integers, transform_of

_NOT_CODE = re.compile(r'//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\])*"|^[ \t]*#(?:\\\r?\n|[^\n])*', re.DOTALL | re.MULTILINE)


@dataclass(frozen=True)
class Callback:
    """A function in OpenCL C that a plan calls in place of reading an input element, or of writing an output element.

    With T for `float`, `float2`, `double` or `double2`, as the element is:

        T pre(__global void* input, uint offset, __global void* userdata)
        void post(__global void* output, uint offset, __global void* userdata, T value)

    Attributes:
        source: It may also define macros, types and other functions.
        userdata: A contiguous array, or a list of up to eight, each of which is a `__global void*` of the function.
            They live where the plan's arrays do, and every run sees what they hold then.
        name: The function to call. By default, the last that the source defines.
        local_bytes: Local memory for each work-group, which the function gets as a last `__local void*`.
        wide_offsets: The offset is a `ulong`, for arrays of more than 2^32 elements.
    """

    source: str
    userdata: Array | Sequence[Array] = ()
    name: str | None = None
    local_bytes: int = 0
    wide_offsets: bool = False


def _userdata_of(callback: Callback | None) -> Sequence[Array]:
    if callback is None:
        return ()
    return callback.userdata if isinstance(callback.userdata, list | tuple) else [callback.userdata]


def _last_function(source: str) -> str:
    outline = _NOT_CODE.sub(" ", source)
    for inner, mark in ((r"\{[^{}]*\}", "\1"), (r"\([^()]*\)", "\2")):
        while re.search(inner, outline):
            outline = re.sub(inner, mark, outline)
    names = re.findall(r"(\w+)\s*\x02\s*\x01", re.sub(r"__attribute__\s*\x02", " ", outline))
    # If the braces do not match, the compiler will say where.
    names = names or re.findall(r"(\w+)\s*[(\x02]", outline)[:1]
    if not names:
        raise ValueError("the callback's source defines no function")
    return str(names[-1])


@dataclass(frozen=True, eq=False)
class _WithCallbacks:
    recipe: FourierRecipe
    settings: list[tuple[bool, str, str, int, list[_core.Memory], bool]]

    def create(self, context: int, effort: int) -> _core.Plan:
        plan = self.recipe.create(context, effort)
        for setting in self.settings:
            plan.set_callback(*setting)
        return plan


class Plan:
    """A transform of one shape and type that is compiled now, and held until the plan is dropped.

        plan = clfft.Plan(clfft.rfft, (100, 512), np.float32, norm="ortho")
        spectra = plan(frames)

    Args:
        function: One of the package's transforms, or its name.
        shape: Of the input.
        dtype: Of the input.
        like: An array of the package and on the device that the plan is for. By default it is for NumPy's.
        pre: A Callback, or just its source, that gives the input's elements. The plan then takes any array as input,
            and `shape` and `dtype` describe the packed array that the callback stands for.
        post: Likewise, one that stores the output's elements. `out` may then be any contiguous array.
        effort: As for the functions.
        device: Likewise.
        **arguments: Those of the function: n, axis, s, axes, norm, type and orthogonalize.

    Raises:
        CompileError: A callback does not compile.
    """

    @uncompiled
    def __init__(
        self,
        function: Callable[..., Array] | str,
        shape: Integers,
        dtype: DTypeLike,
        *,
        like: Array | None = None,
        pre: Callback | str | None = None,
        post: Callback | str | None = None,
        effort: Effort = "estimate",
        device: Device | int | None = None,
        **arguments: Any,
    ) -> None:
        self.shape = integers(shape, "shape") or ()
        if min(self.shape, default=0) < 1:
            raise ValueError(f"a plan's shape needs an axis, and at least 1 element along each: it is {self.shape}")
        self.dtype = np.dtype(str(dtype).removeprefix("torch.") if type(dtype).__module__ == "torch" else dtype)
        self._transform = _described(function, self.shape, arguments)
        if not self._transform.axes:
            raise ValueError("at least 1 axis must be transformed")
        self._layout = layout_of(self._transform, View(self.shape, packed_strides(self.shape), self.dtype))
        self.out_shape, self.out_dtype = self._layout.out_shape, self._layout.out_type
        self._effort = effort_of(effort)
        self._place, _ = locate(0 if like is None else like, device)
        self._pre, self._post = (Callback(given) if isinstance(given, str) else given for given in (pre, post))
        self._given_userdata = [*_userdata_of(self._pre), *_userdata_of(self._post)]
        self._userdata: Userdata = []
        self._runners: dict[Hashable, Runner] = {}
        self._running = threading.Lock()

        assert self._layout.recipe is not None
        self._recipe: Recipe = self._layout.recipe
        if self._pre or self._post:
            self._recipe = self._with_callbacks(self._layout.recipe)
        if len(self._transform.axes) <= MOST_AT_ONCE:
            self._runner(self._place, self._recipe, self._effort).baked(self._place)
        else:
            self(self._place.zeros(self.shape, self.dtype))

    def _with_callbacks(self, recipe: FourierRecipe) -> Recipe:
        layout = self._layout
        if layout.changes_input or layout.changes_output:
            raise ValueError("hfft, ihfft and orthogonalized transforms take no callbacks: conjugate or weigh in yours")
        if len(self._transform.axes) > MOST_AT_ONCE:
            raise ValueError(f"a plan with callbacks transforms at most {MOST_AT_ONCE} axes")
        if self._pre and self.dtype != layout.in_type:
            raise TypeError(f"this transform's pre-callback gives {layout.in_type}, so dtype must be that")
        for array in self._given_userdata:
            if not self._place.holds(array):
                raise TypeError(f"userdata must be {self._place.name}, as the plan's arrays are")
            if not is_packed(self._place.view(array)):
                raise ValueError("userdata must be contiguous")
        self._userdata = self._place.userdata(self._given_userdata)
        remaining = (memory for _, memory in self._userdata)
        settings = []
        for is_post, callback in ((False, self._pre), (True, self._post)):
            if callback is None:
                continue
            memories = [next(remaining) for _ in _userdata_of(callback)]
            name = callback.name or _last_function(callback.source)
            settings.append((is_post, name, callback.source, callback.local_bytes, memories, callback.wide_offsets))
        return _WithCallbacks(recipe, settings)

    def _runner(self, place: Place, recipe: Recipe, effort: Effort) -> Runner:
        return self._runners.get(recipe) or self._runners.setdefault(recipe, Runner(recipe, effort))

    @uncompiled
    def __call__(self, x: Array, out: Array | None = None) -> Array:
        """Transforms x. An input or an output that is not contiguous needs kernels of its own, at its first use."""
        place, x = locate(x, self._place.device, is_given=False)
        if place.key != self._place.key:
            raise TypeError(f"the plan is for {self._place.name}; make one for this array with like=")
        view = place.view(x)
        if not self._pre and (view.shape, view.dtype) != (self.shape, self.dtype):
            raise ValueError(
                f"the plan is for {self.dtype} of the shape {self.shape}, and the array is {view.dtype} of {view.shape}"
            )
        if not self._pre and not self._post:
            return apply(self._transform, place, x, view, out, self._effort, self._runner)
        if place.tracks(x) or any(map(self._place.tracks, self._given_userdata)):
            raise ValueError("gradients do not flow through callbacks: detach the input and the userdata")
        return self._run_callbacks(place, place.packed(x, view.dtype if self._pre else self._layout.in_type), out)

    def _run_callbacks(self, place: Place, x: Array, out: Array | None) -> Array:
        target = out
        if out is None:  # a post-callback need not write every element
            target = (place.zeros if self._post else place.empty)(self.out_shape, self.out_dtype)
        elif self._post:
            own = place.view(out) if place.holds(out) else View((), None, self.dtype)
            if not is_packed(place.check_out(out, own.shape, own.dtype)):
                raise ValueError("with a post-callback, out must be contiguous")
            x = place.copy(x, place.view(x).dtype) if place.overlap(x, out) else x
        elif not is_packed(place.check_out(out, self.out_shape, self.out_dtype)) or place.overlap(x, out):
            target = place.empty(self.out_shape, self.out_dtype)
        runner = self._runner(place, self._recipe, self._effort)
        with self._running, place.using(self._userdata, target):
            runner.run(place, (x,), target, not self._post, math.prod(self.out_shape) * self.out_dtype.itemsize)
        return delivered(place, target, out)

    def description(self) -> str:
        """The passes of the plan, for people to read."""
        return "".join(runner.baked(self._place).plan.description() for runner in self._runners.values())


def _described(function: Callable[..., Array] | str, shape: tuple[int, ...], arguments: dict[str, Any]) -> Transform:
    from . import _functions  # which imports this module

    name = function if isinstance(function, str) else getattr(function, "__name__", "")
    family = FAMILIES.get(name.rstrip("2n"))
    if family is None or not hasattr(_functions, name):
        raise ValueError(f"{function!r} is not one of the transforms, such as clfft.fft or 'rfftn'")
    usual = {key: p.default for key, p in inspect.signature(getattr(_functions, name)).parameters.items()}
    known = usual.keys() & {"n", "axis", "s", "axes", "norm", "type", "orthogonalize"}
    if unknown := arguments.keys() - known:
        raise TypeError(f"a plan for {name} takes {', '.join(sorted(known))}, but not {', '.join(sorted(unknown))}")
    given = usual | arguments
    rest = (given["norm"], index(given.get("type", 0)), given.get("orthogonalize"))
    if "axis" in given:
        return transform_of(
            family, shape, None if given["n"] is None else index(given["n"]), index(given["axis"]), *rest
        )
    return transform_of(family, shape, integers(given["s"], "shape"), integers(given["axes"], "axes"), *rest)


def run_as(plan: object, transform: Transform, x: Array, out: Array | None) -> Array:
    """For the argument `plan` of SciPy's functions."""
    if not isinstance(plan, Plan):
        raise NotImplementedError(f"a precomputed plan must be a clfft.Plan, and this is a {type(plan).__name__}")
    if plan._transform != transform:
        raise ValueError("the plan is for another transform, or for other lengths, axes or norm, than this call")
    return plan(x, out)
