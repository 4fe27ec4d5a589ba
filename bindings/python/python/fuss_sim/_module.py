"""A module as a class."""

from abc import ABC, abstractmethod

from ._command import StrPath
from ._cycle import Cycle
from ._declaration import Declaration
from ._link import connect
from ._parameters import check_parameters


class Module(ABC):
    """A part of a simulation. Its `parameters` in the scenario are its constructor's arguments.

    It is taken to have state of its own, so the run stops if it is lost. To let it be restarted and
    checkpointed, define `save` and `load`, or call `keeps_no_state` in `declare`.
    """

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
        """The reverse of `save`: on a module that has just been made, or between a loop's rounds."""
        raise NotImplementedError

    @classmethod
    def main(
        cls,
        name: str | None = None,
        *,
        kernel: str | None = None,
        run_dir: StrPath | None = None,
        credentials: StrPath | None = None,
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
            module.declare(link)
            for cycle in link:
                module.cycle(cycle)
