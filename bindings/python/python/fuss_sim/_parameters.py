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


class Constructor:
    """What a class takes. It is worked out once, since there may be many instances."""

    def __init__(self, kind: type) -> None:
        declared = inspect.signature(kind).parameters.values()
        named = [it for it in declared if it.kind not in (it.VAR_KEYWORD, it.VAR_POSITIONAL)]
        self.types = {it.name: name_of(it.annotation) for it in named}
        self.required = [it.name for it in named if it.default is it.empty]
        self.takes_any = any(it.kind is it.VAR_KEYWORD for it in declared)

    def parameter_for(self, column: str) -> str:
        """A column's name may be in another letter case."""
        alike = (name for name in self.types if name.lower() == column.lower())
        return column if column in self.types else next(alike, column)

    def argument(self, parameter: str, text: str, value: str) -> Any:
        """Of a cell, given as its text and as JSON."""
        expected = self.types.get(parameter)
        argument = text if expected == "str" else json.loads(value)
        if expected == "float" and type(argument) is int:
            return float(argument)
        if expected == "int" and type(argument) is float and argument.is_integer():
            return int(argument)
        return bool(argument) if expected == "bool" and argument in (0, 1) else argument

    def check(self, given: Mapping[str, Any]) -> None:
        for name, value in given.items():
            if name in self.types:
                if type(value) not in ACCEPTED.get(expected := self.types[name], (type(value),)):
                    raise ParameterError(
                        name, f"its parameter `{name}` must be {expected}, not {value!r}"
                    )
            elif not self.takes_any:
                nearest = difflib.get_close_matches(name, self.types, n=1)
                advice = f"Did you mean `{nearest[0]}`?" if nearest else "Correct or remove it."
                raise ParameterError(name, f"it has no parameter `{name}`. {advice}")
        for name in self.required:
            if name not in given:
                raise ParameterError(
                    name, f"its parameter `{name}` is missing. Add it to `parameters`."
                )


def name_of(annotation: object) -> str:
    return annotation if isinstance(annotation, str) else getattr(annotation, "__name__", "")
