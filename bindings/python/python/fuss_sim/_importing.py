"""Importing the file that a scenario's `python` names, which may be a script that does more."""

import difflib
import importlib
import importlib.util
import itertools
import os
import pickle
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from contextvars import ContextVar
from pathlib import Path
from types import ModuleType
from typing import Any

from ._parameters import ParameterError

IS_IMPORTING = ContextVar("is_importing", default=False)
STOPS = itertools.count()


class Imported(BaseException):
    """The script has come to where it would start or join a run, so its classes are there."""


def stop_if_importing() -> bool:
    """Says whether an import of this program would have stopped at an earlier place."""
    if IS_IMPORTING.get():
        raise Imported
    return next(STOPS) > 0


def find_class(reference: str, base: Any) -> Any:
    """A subclass of `base`, from the current folder or from an installed package."""
    source, _, name = reference.rpartition(":")
    found = contents_of(source)
    if name not in found:
        classes = [key for key, it in found.items() if isinstance(it, type) and it is not base]
        nearest = difflib.get_close_matches(name, classes, n=1)
        advice = f"Did you mean `{nearest[0]}`?" if nearest else "Define it at the top level."
        raise ParameterError("python", f"{source} has no class `{name}`. {advice}")
    kind = found[name]
    if not (isinstance(kind, type) and issubclass(kind, base)):
        raise ParameterError(
            "python", f"`{name}` of {source} must be a subclass of fuss_sim.Module"
        )
    return kind


def contents_of(source: str) -> dict[str, Any]:
    if source.endswith(".pickle") and os.path.isfile(source):
        return dict(pickle.loads(Path(source).read_bytes()))
    if file := find_file(source):
        return vars(import_file(file))
    try:
        if all(part.isidentifier() for part in source.split(".")):
            return vars(importlib.import_module(source))
    except ModuleNotFoundError as error:
        if not f"{source}.".startswith(f"{error.name}."):
            raise
    raise ParameterError("python", f"there is no file or package `{source}` in {os.getcwd()}")


def find_file(name: str) -> Path | None:
    """`house`, `house.py` and `models/house.py` are files, from the current folder."""
    paths = [Path(name)] if name.endswith(".py") else [Path(f"{name}.py")]
    return next((path.resolve() for path in paths if path.is_file()), None)


def import_file(path: Path) -> ModuleType:
    known = sys.modules.get(path.stem)
    if known and Path(getattr(known, "__file__", None) or "").resolve() == path:
        return known
    # Its own name lets it pickle its objects, unless that is taken.
    name = f"_fuss_{path.stem}" if known else path.stem
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec
    assert spec.loader
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    sys.path.insert(0, str(path.parent))
    importing = IS_IMPORTING.set(True)
    try:
        spec.loader.exec_module(module)
    except Imported:
        pass
    finally:
        IS_IMPORTING.reset(importing)
    return module


@contextmanager
def working_in(folder: str) -> Iterator[None]:
    """As a process that starts there. What is imported from there is forgotten again, so that the next
    run sees a file that has been edited, or another folder's of the same name."""
    path, modules = sys.path.copy(), set(sys.modules)
    sys.path.insert(0, folder)
    importlib.invalidate_caches()
    try:
        with chdir(folder):
            yield
    finally:
        added = {Path(it).resolve() for it in [folder, *sys.path] if it == folder or it not in path}
        for name in set(sys.modules) - modules:
            file = Path(getattr(sys.modules[name], "__file__", None) or "/")
            depth = name.count(".") + (file.stem == "__init__")
            if file.suffix == ".py" and file.parents[depth:][:1] in [(it,) for it in added]:
                del sys.modules[name]
        sys.path[:] = path
