"""A module as a class."""

import difflib
import inspect
import os
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar

from ._cycle import Cycle
from ._declaration import Declaration
from ._link import ParameterError, connect

# What a parameter that is annotated so may be given as in a scenario.
ACCEPTED: dict[str, tuple[type, ...]] = {
    "float": (float, int),
    "int": (int,),
    "bool": (bool,),
    "str": (str,),
}


class Module(ABC):
    """A part of a simulation. Its `parameters` in the scenario are its constructor's arguments.

    It is taken to have state of its own, so the run stops if it is lost. To let it be restarted and
    checkpointed, define `save` and `load`, or set `keeps_no_state`.
    """

    keeps_no_state: ClassVar[bool] = False
    """All that must last is in blocks."""

    @abstractmethod
    def declare(self, me: Declaration) -> None:
        """Joins phases, and says which blocks the module reads and writes in each."""

    @abstractmethod
    def cycle(self, cycle: Cycle) -> None:
        """Does the module's work in one phase. An exception fails the run."""

    def save(self) -> bytes:
        """Returns all state that is not in blocks."""
        raise NotImplementedError

    def load(self, state: bytes) -> None:
        """The reverse of `save`, on a module that has just been made."""
        raise NotImplementedError

    @classmethod
    def main(
        cls,
        name: str | None = None,
        *,
        kernel: str | None = None,
        run_dir: str | os.PathLike[str] | None = None,
        credentials: str | os.PathLike[str] | None = None,
    ) -> None:
        """Takes part in a run until it ends. The arguments are those of `connect`."""
        with connect(name, kernel=kernel, run_dir=run_dir, credentials=credentials) as link:
            check_parameters(cls, link.parameters)
            module = cls(**link.parameters)
            saves, loads = cls.save is not Module.save, cls.load is not Module.load
            if saves != loads:
                raise TypeError(f"{cls.__name__} must define both `save` and `load`, or neither")
            if saves:
                link.saves_state(module.save, module.load)
            if cls.keeps_no_state:
                link.keeps_no_state()
            module.declare(link)
            for cycle in link:
                module.cycle(cycle)


def check_parameters(kind: type, given: Mapping[str, Any]) -> None:
    declared = inspect.signature(kind).parameters.values()
    named = {
        one.name: one for one in declared if one.kind not in (one.VAR_KEYWORD, one.VAR_POSITIONAL)
    }
    takes_any = any(one.kind is one.VAR_KEYWORD for one in declared)
    for name, value in given.items():
        if name in named:
            annotation = named[name].annotation
            expected = (
                annotation if isinstance(annotation, str) else getattr(annotation, "__name__", "")
            )
            if type(value) not in ACCEPTED.get(expected, (type(value),)):
                raise ParameterError(
                    name, f"its parameter `{name}` must be {expected}, not {value!r}"
                )
        elif not takes_any:
            nearest = difflib.get_close_matches(name, named, n=1)
            advice = f"Did you mean `{nearest[0]}`?" if nearest else "Correct or remove it."
            raise ParameterError(name, f"it has no parameter `{name}`. {advice}")
    for name, parameter in named.items():
        if name not in given and parameter.default is parameter.empty:
            raise ParameterError(name, f"its parameter `{name}` is missing")
