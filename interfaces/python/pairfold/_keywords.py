"""An operation's options, as the keywords of a function."""

import inspect
import json
import keyword
import textwrap
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from . import _core

Function = TypeVar("Function", bound=Callable[..., Any])
Option = Mapping[str, Any]

# For each operation that a function takes keywords for.
KEYWORDS: dict[str, dict[str, Option]] = {}


def _paragraph(name: str, option: Option) -> str:
    default = "required" if option["required"] else f"default: {option['default_text'] or 'none'}"
    condition = f" Only {option['condition']}." if option["condition"] else ""
    text = f"{name}: {option['help']}. Takes {option['expectation']}; {default}.{condition}"
    return textwrap.fill(text, 96, initial_indent="  ", subsequent_indent="      ")


def takes_options(operation: str) -> Callable[[Function], Function]:
    """Spells out a function's `**options` in its signature and its help."""

    def describe(function: Function) -> Function:
        signature = inspect.signature(function)
        named = [p for p in signature.parameters.values() if p.kind != p.VAR_KEYWORD]
        options = KEYWORDS[operation] = {}
        for option in _core.describe_options(operation):
            name = option["name"] + "_" * keyword.iskeyword(option["name"])
            if "." in name or name in signature.parameters:
                continue
            options[name] = option
            only = inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY)
            default = json.loads(option["default_json"])
            named.append(only if option["required"] else only.replace(default=default))
        function.__dict__["__signature__"] = signature.replace(parameters=named)
        del function.__annotations__["options"]  # which only a type checker can resolve
        paragraphs = [_paragraph(*item) for item in options.items()]
        function.__doc__ = "\n".join([inspect.getdoc(function) or "", "", "Options:", *paragraphs])
        return function

    return describe


def check_keywords(operation: str, given: Mapping[str, object]) -> None:
    """Raises the TypeError that Python would for named parameters."""
    known = KEYWORDS[operation]
    where = "pairfold." + operation.replace("/", ".")
    for name in given.keys() - known.keys():
        raise TypeError(f"{where}() got an unexpected keyword argument {name!r}")
    for name, option in known.items():
        if option["required"] and name not in given:
            raise TypeError(f"{where}() is missing the keyword argument {name!r}")
