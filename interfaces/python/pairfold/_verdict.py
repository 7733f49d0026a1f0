"""What becomes of a result that its solver does not trust."""

import inspect
import warnings
from collections.abc import Mapping, Sequence
from typing import Any


class WrongResultError(RuntimeError):
    """The result is known to be wrong. `result` holds what the call would have returned."""

    def __init__(self, message: str, result: Any = None) -> None:
        super().__init__(message)
        self.result = result


class ResultWarning(UserWarning):
    """The result is uncertain, or some members of an ensemble failed."""


def _depth_in_package() -> int:
    depth, frame = 0, inspect.currentframe()
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        depth, frame = depth + 1, frame.f_back
    return depth


def present(verdict: Mapping[str, Sequence[str]], result: object) -> None:
    for doubt in verdict["doubts"]:
        warnings.warn(doubt, ResultWarning, stacklevel=_depth_in_package())
    if verdict["failures"]:
        raise WrongResultError(verdict["failures"][0], result)
