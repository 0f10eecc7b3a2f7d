"""Keeps torch.compile out of the package, whose kernels it cannot see."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy

_Function = TypeVar("_Function", bound=Callable[..., Any])


def uncompiled(function: _Function) -> _Function:
    """The compiler ends its graph at a call of the function. Unlike torch.compiler.disable, this needs no PyTorch."""

    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        if "torch._dynamo" in sys.modules and sys.modules["torch"].compiler.is_dynamo_compiling():
            return sys.modules["torch"].compiler.disable(function)(*args, **kwargs)
        return function(*args, **kwargs)

    # The compiler keeps only a few variants of a code object, so each function has its own. And unless the code names
    # an array package, it passes over a call that has no tensor, only to compile the calls within.
    code = call.__code__
    call.__code__ = code.replace(co_name=function.__name__, co_names=(*code.co_names, numpy.__name__))
    return cast(_Function, call)
