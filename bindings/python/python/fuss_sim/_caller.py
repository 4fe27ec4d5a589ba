"""This program's part in a run that it has started: it shows progress, and may run the classes."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from functools import partial
from typing import Any

from ._command import Launch, StrPath
from ._guests import Guest
from ._importing import find_class, working_in
from ._module import Module
from ._native import Error, RunError
from ._parameters import ParameterError


class Caller:
    def __init__(self, *, shows_progress: bool) -> None:
        self.shows_progress = shows_progress
        self.classes: Mapping[str, type[Module]] = {}
        """By module, those that need not be imported."""
        self.dates: Mapping[str, str | None] = {}
        """The scenario's `start` and `zone`."""
        self.launch = Launch(self._take_news)
        self.guests: list[Guest] = []
        self.hosting = ExitStack()

    def run(self, arguments: Iterable[StrPath], variables: Mapping[str, str]) -> Any:
        try:
            with self.hosting:
                return self.launch.run(arguments, variables)
        except RunError as error:
            causes = (it.error for it in self.guests if not isinstance(it.error, ParameterError))
            if cause := next(filter(None, causes), None):
                # So that a debugger that looks at it afterwards finds the model's frames.
                raise error.with_traceback(cause.__traceback__) from cause
            raise

    def _take_news(self, news: dict[str, Any]) -> None:
        if "progress" in news:
            return self.launch.show_progress(news["progress"] if self.shows_progress else "")
        self.dates = news["dates"]
        if news["classes"]:
            self.hosting.enter_context(working_in(news["folder"]))
        for name, (section, reference) in news["classes"].items():
            try:
                self.guests.append(guest := Guest(name, news["kernel"], self.launch.tasks.put))
            except Error:
                # The run has ended already, and the launcher says why.
                break
            guest.start(partial(self._find, section, reference))
        return None

    def _find(self, module: str, reference: str) -> type[Module]:
        return self.classes.get(module) or find_class(reference, Module)
