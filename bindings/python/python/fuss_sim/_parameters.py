"""Checking a scenario's parameters against a constructor."""

import difflib
import inspect
from collections.abc import Mapping
from typing import Any

# What a parameter that is annotated so may be given as in a scenario.
ACCEPTED: dict[str, tuple[type, ...]] = {
    "float": (float, int),
    "int": (int,),
    "bool": (bool,),
    "str": (str,),
}


class ParameterError(TypeError):
    """The launcher shows it at the parameter's line in the scenario."""

    def __init__(self, parameter: str, message: str) -> None:
        super().__init__(message)
        self.parameter = parameter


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
            raise ParameterError(
                name, f"its parameter `{name}` is missing. Add it to `parameters`."
            )
