"""Keeps torch.compile out of the package, whose streams and addresses it cannot trace."""

import functools
import sys
from collections.abc import Callable
from typing import ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def eager(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """As torch.compiler.disable, but only once the program itself has imported the compiler."""
    disabled: list[Callable[Arguments, Result]] = []

    @functools.wraps(function)
    def call(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        if not disabled:
            disable = getattr(sys.modules.get("torch._dynamo"), "disable", None)
            if not disable:
                return function(*arguments, **keywords)
            disabled.append(disable(function))
        return disabled[0](*arguments, **keywords)

    return call
