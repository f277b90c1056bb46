"""Tells Foghorn why the policy crashed. Without this, its author sees only a trap."""

import functools
import os
import traceback
from collections.abc import Callable
from typing import ParamSpec, TypeVar

from componentize_py_types import Err
from wit_world.imports import host

P = ParamSpec("P")
R = TypeVar("R")


def report_crashes(export: Callable[P, R]) -> Callable[P, R]:
    """Reports an uncaught exception's message and source lines, innermost first."""

    @functools.wraps(export)
    def reporting(*args: P.args, **kwargs: P.kwargs) -> R:
        try:
            return export(*args, **kwargs)
        except Err:
            raise  # The contract's way to return an error.
        except Exception as error:
            # `traceback.format_exc` would open source files, and the sandbox has none.
            places = [
                f"{os.path.basename(frame.f_code.co_filename)}:{line}"
                for frame, line in traceback.walk_tb(error.__traceback__)
                if frame.f_globals is not globals()
            ]
            where = ", called from ".join(reversed(places[-5:]))
            host.panicked(f"raised {type(error).__name__} at {where}: {error}")
            raise

    return reporting
