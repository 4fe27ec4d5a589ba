"""Saving and loading the private state of a module, or of each of its instances."""

import contextlib
from collections.abc import Callable

from . import _native


class State:
    def __init__(self, member: _native.Member) -> None:
        self.member = member
        self.has_instances = False
        self.pairs: list[tuple[Callable[[], bytes], Callable[[bytes], object]]] = []
        """One for each instance, or none."""
        self.at_start: bytes | None = None

    def add(self, save: Callable[[], bytes], load: Callable[[bytes], object]) -> None:
        self.member.join_named(_native.SAVE)
        self.member.join_named(_native.LOAD)
        self.pairs.append((save, load))

    def serve(self, phase: str) -> bool:
        """Says whether the phase was for it. Instances that wait for events have state of the module's."""
        if phase not in (_native.SAVE, _native.LOAD) or not (self.pairs or self.has_instances):
            return False
        for index in self.member:
            save, load = self.pairs[index]
            if phase == _native.SAVE:
                self._save(save)
            elif (state := self.member.saved_state()) is not None:
                load(state)
        return True

    def _save(self, save: Callable[[], bytes]) -> None:
        state = save()
        if not isinstance(state, bytes):
            raise TypeError(
                f"`save` must return bytes, as pickle.dumps does, not {type(state).__name__}"
            )
        self.member.save_state(state)

    def note_start(self) -> None:
        # A program may have no state to save until its setup phase. It then cannot go back.
        with contextlib.suppress(Exception):
            self.at_start = self.pairs[0][0]()

    def go_back_to_start(self) -> bool:
        if self.at_start is not None:
            self.pairs[0][1](self.at_start)
        return self.at_start is not None
