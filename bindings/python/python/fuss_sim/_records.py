"""Dataclasses as the types of blocks. The native side takes and gives one as a list of its fields."""

import dataclasses
import enum
import types
import typing
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from . import _native
from ._codecs import PLAIN, Codec, is_numpy, mismatch


class Shape(NamedTuple):
    """How one field travels."""

    layout: Any
    encode: Callable[[Any, str], object]
    """Its second argument is the block's name with the way to the field, for messages."""
    decode: Callable[[Any], Any]


class Record(Codec[Any]):
    def __init__(self, kind: Any, block: str) -> None:
        try:
            self.shape = record_shape(kind, ())
            self.native = _native.Record(*self.shape.layout)
        except (TypeError, ValueError, NameError) as error:
            raise TypeError(f"block `{block}` cannot hold {kind.__name__}: {error}") from None
        self._type_name, self._descriptors = self.native.describe()

    def _encode(self, item: Any, block: str) -> object:
        return self.shape.encode(item, block)

    def _decode(self, native: Any, block: str) -> Any:
        return self.shape.decode(native)


def record_shape(kind: Any, within: tuple[type, ...]) -> Shape:
    if kind in within:
        raise TypeError(f"{kind.__name__} holds itself")
    hints = typing.get_type_hints(kind)
    fields = {
        field.name: shape_of(hints[field.name], field.name, (*within, kind))
        for field in dataclasses.fields(kind)
        if field.init
    }

    def encode(item: Any, block: str) -> object:
        # By name, since a notebook's cell that is run again makes a new class.
        if type(item).__name__ != kind.__name__ and not isinstance(item, kind):
            raise mismatch(block, kind.__name__, item)
        return [it.encode(getattr(item, name), f"{block}.{name}") for name, it in fields.items()]

    def decode(native: list[Any]) -> Any:
        pairs = zip(fields.items(), native, strict=True)
        return kind(**{name: it.decode(value) for (name, it), value in pairs})

    layout = [(name, it.layout) for name, it in fields.items()]
    return Shape((kind.__name__, layout), encode, decode)


def shape_of(hint: Any, field: str, within: tuple[type, ...]) -> Shape:
    origin, arguments = typing.get_origin(hint), set(typing.get_args(hint))
    if origin in (typing.Union, types.UnionType) and len(arguments - {types.NoneType}) == 1:
        return optional_shape(shape_of((arguments - {types.NoneType}).pop(), field, within))
    if origin in (list, tuple, Sequence) and len(arguments - {...}) == 1:
        inner = shape_of((arguments - {...}).pop(), field, within)
        return list_shape(inner, tuple if origin is tuple else list)
    if hint in PLAIN:
        return Shape(hint.__name__, PLAIN[hint]._encode, lambda native: native)
    if isinstance(hint, type) and dataclasses.is_dataclass(hint):
        return record_shape(hint, within)
    if isinstance(hint, enum.EnumType):
        return enum_shape(hint)
    advice = "Give list[float]" if is_numpy(origin or hint, "ndarray") else CHOICES
    raise TypeError(f"its field `{field}` is {hint}. {advice}.")


CHOICES = "Give float, int, bool, str, bytes, an Enum or a dataclass, or a list, a tuple or an optional one"


def optional_shape(inner: Shape) -> Shape:
    return Shape(
        ("optional", inner.layout),
        lambda item, block: None if item is None else inner.encode(item, block),
        lambda native: None if native is None else inner.decode(native),
    )


def list_shape(inner: Shape, collect: Callable[[Iterable[Any]], Any]) -> Shape:
    def encode(items: Any, block: str) -> object:
        if isinstance(items, str | set | dict) or not isinstance(items, Iterable):
            raise mismatch(block, "a list", items)
        return [inner.encode(item, block) for item in items]

    return Shape(("list", inner.layout), encode, lambda native: collect(map(inner.decode, native)))


def enum_shape(kind: Any) -> Shape:
    """A member travels as its value if that is text, and otherwise as its name."""
    words = {it: it.value if isinstance(it.value, str) else it.name for it in kind}
    members = {"": next(iter(kind))} | {word: it for it, word in words.items()}

    def encode(item: Any, block: str) -> object:
        if item not in words:
            raise mismatch(block, kind.__name__, item)
        return words[item]

    def decode(word: str) -> Any:
        if word not in members:
            raise ValueError(f"{word!r} is none of {list(words.values())}")
        return members[word]

    return Shape("str", encode, decode)
