"""Compare a transcript with a recording. README.md states the tolerances."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

from . import syntax
from .recording import Transcript
from .syntax import Tree

RELATIVE = 1.1e-5
ABSOLUTE = 2e-5
ABSOLUTE_IN_SHOW = 1.1e-3
FLIP_SHARE = 0.01

_NOTHING = "(nothing)"
_WHOLE_UP_TO = 160
_TOKENS_AROUND = 14


@dataclass(frozen=True)
class Difference:
    index: int
    client: str
    expected: str
    actual: str
    note: str = ""


def differences(expected: Transcript, actual: Transcript, exact: bool = False) -> list[Difference]:
    """The first difference of each client in each cycle that both transcripts hold."""
    found: list[Difference] = []
    flips: list[Difference] = []
    for index, client, pairs in _paired(expected, actual):
        for want, got in pairs:
            if want == got:
                continue
            beyond, flipped = _compare(want, got)
            if exact or beyond:
                found.append(Difference(index, client, *_excerpts(want, got, beyond or [0])))
                break
            if gaps := _spacing_differences(want, got):
                note = "the spacing differs"
                found.append(Difference(index, client, *_excerpts(want, got, gaps), note))
                break
            note = "within one step, but too many values in this case are"
            flips += [Difference(index, client, *_excerpts(want, got, [i]), note) for i in flipped]
    if flips and len(flips) > FLIP_SHARE * _seen_values(expected):
        found += flips
    return sorted(found, key=lambda difference: difference.index)


def _paired(
    expected: Transcript, actual: Transcript
) -> Iterator[tuple[int, str, Iterator[tuple[str, str]]]]:
    for index, (want, got) in enumerate(zip(expected, actual, strict=False)):
        for client in want.got | got.got:
            wanted, gotten = want.got.get(client, []), got.got.get(client, [])
            yield index, client, zip_longest(wanted, gotten, fillvalue=_NOTHING)


def _compare(expected: str, actual: str) -> tuple[list[int], list[int]]:
    """Token positions: the first that is out of tolerance, and those one step off."""
    absolute = ABSOLUTE_IN_SHOW if syntax.kind(expected) == "show" else ABSOLUTE
    steps = _quantisation_steps(expected)
    flipped: list[int] = []
    wanted = syntax.tokens(expected)
    pairs = zip_longest(wanted, syntax.tokens(actual), fillvalue="")
    for position, (want, got) in enumerate(pairs):
        if want == got:
            continue
        a, b = syntax.number(want), syntax.number(got)
        if a is None or b is None:
            return [position], flipped
        if math.isclose(a, b, rel_tol=RELATIVE, abs_tol=absolute) or abs(a) == abs(b) == 180:
            continue
        # A whole angle, cut to an integer, falls to either side by the last bit of a float.
        is_heading = position >= 2 and wanted[position - 2] == "speed"
        if is_heading and (abs(a - b) <= 1 or {abs(a), abs(b)} <= {179, 180}):
            continue
        if abs(a - b) > steps.get(position, 0.0) + absolute:
            return [position], flipped
        flipped.append(position)
    return [], flipped


def _spacing_differences(expected: str, actual: str) -> list[int]:
    pairs = zip(syntax.spacing(expected), syntax.spacing(actual), strict=False)
    return [position for position, (want, got) in enumerate(pairs) if want != got]


def _quantisation_steps(message: str) -> dict[int, float]:
    """For a see message, the size of one rounding step at each numeric token's position."""
    items = syntax.parse(message) if syntax.kind(message) == "see" else None
    steps: dict[int, float] = {}
    position = 1
    for item in items or []:
        if isinstance(item, list) and item:
            first_field = position + 1 + _token_count(item[0])
            steps.update(enumerate(_field_steps(item[0], item[1:]), first_field))
        position += _token_count(item)
    return steps


def _field_steps(name: Tree, fields: list[Tree]) -> list[float]:
    values = [value for value in map(syntax.number, fields) if value is not None]
    if len(values) < 2:
        return [1.0] * len(values)
    moves = name[0][0] in ("b", "B", "p", "P")
    growth = math.expm1(0.1 if moves else 0.01)
    distance = values[0]
    return [distance * growth + 0.1, 1.0, distance * 0.02, 0.1, 1.0, 1.0][: len(values)]


def _token_count(tree: Tree) -> int:
    return 1 if isinstance(tree, str) else 2 + sum(map(_token_count, tree))


def _seen_values(transcript: Transcript) -> int:
    inboxes = (inbox for cycle in transcript for inbox in cycle.got.values())
    return sum(len(_quantisation_steps(message)) for inbox in inboxes for message in inbox)


def _excerpts(expected: str, actual: str, positions: list[int]) -> tuple[str, str]:
    return _excerpt(expected, positions[0]), _excerpt(actual, positions[0])


def _excerpt(message: str, position: int) -> str:
    """A short message whole; of a long one, its kind and the marked token's surroundings."""
    if len(message) <= _WHOLE_UP_TO:
        return message.replace("\0", "\\0")
    tokens = [*syntax.tokens(message), ""]
    gaps = syntax.spacing(message) or [" "] * len(tokens)
    position = min(position, len(tokens) - 1)
    tokens[position] = f">>{tokens[position]}<<"
    start, end = max(0, position - _TOKENS_AROUND), position + _TOKENS_AROUND // 2
    text = "".join(map(str.__add__, gaps[start:end], tokens[start:end])).strip()
    text = text.replace("\0", "\\0")
    return (f"{syntax.kind(message)} ... " if start else "") + text + " ..." * (end < len(tokens))
