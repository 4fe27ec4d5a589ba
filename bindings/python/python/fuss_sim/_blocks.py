"""Typed names for blocks of shared memory."""

from typing import ClassVar, Generic, TypeVar

from ._codecs import Codec, codec_for
from ._numbers import U64, whole

T = TypeVar("T")


class Block(Generic[T]):
    name: str
    """A scenario can give the block another name in shared memory."""
    _kind: ClassVar[int]
    """As the gRPC contract numbers it."""

    def __init__(self, name: str, holds: type[T] | Codec[T], *, transient: bool = False) -> None:
        """`holds` is float, int, bool, str, bytes, an `Array` or a protobuf message class.

        A `transient` block is left out of the digest. That is for addresses, paths and the like.
        """
        self.name = name
        self._codec: Codec[T] = codec_for(holds, name)
        self._transient = transient
        self._shape = (name, self._kind, self._codec._type_name)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.name!r}, {self._codec._type_name})"


class Value(Block[T]):
    """One item, which one member of a phase may write. It is zero or empty until then.

    >>> Value("level", float)
    Value('level', fuss.data.v1.Number)
    """

    _kind = 1


class Table(Block[T]):
    """Items by whole number. Members of a phase may write different rows."""

    _kind = 2

    def _key(self, key: int) -> int:
        return whole(key, U64, f"block `{self.name}`: the key")


class Channel(Block[T]):
    """Items that each reader gets once."""

    _kind = 3


def not_a_block(given: object, wanted: str = "a Value, a Table or a Channel") -> TypeError:
    return TypeError(f"expected {wanted}, not {given!r}")
