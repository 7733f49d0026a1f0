"""The compiled library: of the builds in the folders here, the best that this CPU can run.

A tuned build can crash as soon as it is loaded, so its untuned `_cpu` module is asked first.
"""

from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING


def _best_build() -> ModuleType:
    folders = map(Path, import_module(__name__).__path__)  # An editable install has two.
    names = {file.parent.name for folder in folders for file in folder.glob("*/_cpu.*")}
    if not names:
        raise ImportError("This copy of pairfold is not compiled. Install it with `pip install .`.")
    needs = {name: import_module(f"{__name__}.{name}._cpu").needed_features() for name in names}
    lacks = {name: [key for key, present in needs[name].items() if not present] for name in names}
    best = min(names, key=lambda name: (len(lacks[name]), -len(needs[name]), name))
    if lacks[best]:
        raise ImportError(
            f"This pairfold was compiled for CPU features that this machine lacks: "
            f"{', '.join(lacks[best])}. Compile it on this machine with `pip install .` in its "
            "source folder, or add `-C cmake.define.PAIRFOLD_NATIVE=OFF` for a build that runs on "
            "any CPU."
        )
    return import_module(f"{__name__}.{best}._core")


if TYPE_CHECKING:
    from ._compiled import *  # noqa: F403
else:
    globals().update({key: value for key, value in vars(_best_build()).items() if key[0] != "_"})
