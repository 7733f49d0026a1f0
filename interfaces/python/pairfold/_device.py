"""Results that stay on a device become arrays of the library that the caller uses."""

import sys
from collections.abc import Iterable
from typing import Any

_IN_HOST_MEMORY = (1, 3)  # DLPack's kDLCPU and kDLCUDAHost


def _on_device(value: Any) -> bool:
    place = getattr(value, "__dlpack_device__", None)
    return place is not None and place()[0] not in _IN_HOST_MEMORY


def namespace_of(array: Any) -> Any:
    """PyTorch and CuPy do not name a namespace, but have `from_dlpack` at their top."""
    if hasattr(array, "__array_namespace__"):
        return array.__array_namespace__()
    packages = (sys.modules.get(kind.__module__.partition(".")[0]) for kind in type(array).__mro__)
    return next((package for package in packages if hasattr(package, "from_dlpack")), None)


def like_arguments(results: dict[str, Any], arguments: Iterable[object]) -> dict[str, Any]:
    """Where the first device argument has no library, the results are bare DLPack objects."""
    names = [name for name, value in results.items() if _on_device(value)]
    if not names:
        return results
    adopt = getattr(namespace_of(next(filter(_on_device, arguments))), "from_dlpack", None)
    return results | {name: adopt(results[name]) for name in names if adopt}


def reshaped(array: Any, shape: tuple[int, ...]) -> Any:
    """The array API has a function for this, and not a method."""
    if hasattr(array, "reshape"):
        return array.reshape(shape)
    return array.__array_namespace__().reshape(array, shape)
