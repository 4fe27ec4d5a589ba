"""Reading a scenario's parameters, and checking them against a constructor."""

import difflib
import inspect
import json
import re
from collections.abc import Mapping
from typing import Any

# What a parameter that is annotated so may be given as in a scenario.
ACCEPTED: dict[str, tuple[type, ...]] = {
    "float": (float, int),
    "int": (int,),
    "bool": (bool,),
    "str": (str,),
}
SHORT_TIME = re.compile(r"((?:^|T)\d\d:\d\d)(?!:)")


class ParameterError(TypeError):
    """The launcher shows it at the parameter's line in the scenario."""

    def __init__(self, parameter: str, message: str) -> None:
        super().__init__(message)
        self.parameter = parameter


def read_parameters(text: str, dates: list[str]) -> dict[str, Any]:
    """`dates` are JSON pointers to the strings that stand for dates and times."""
    parameters: dict[str, Any] = json.loads(text)
    for pointer in dates:
        import tomllib

        holder: Any = None
        key: Any = None
        value: Any = parameters
        for part in pointer.split("/")[1:]:
            holder = value
            key = (
                int(part)
                if isinstance(holder, list)
                else part.replace("~1", "/").replace("~0", "~")
            )
            value = holder[key]
        try:
            # A time with no seconds is a later TOML than Python reads.
            holder[key] = tomllib.loads("date = " + SHORT_TIME.sub(r"\1:00", value))["date"]
        except tomllib.TOMLDecodeError:
            name = pointer.split("/")[1]
            raise ParameterError(
                name, f"its parameter `{name}` has {value}, which Python has no date or time for"
            ) from None
    return parameters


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
