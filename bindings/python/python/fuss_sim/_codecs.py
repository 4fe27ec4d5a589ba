"""The types that a block can hold, and checking what is written to one.

NumPy and protobuf are imported on first use, since they take longer than the rest of a start.
"""

from __future__ import annotations

import math
import numbers
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast

if TYPE_CHECKING:
    import numpy as np
    from google.protobuf.message import Message
    from numpy.typing import NDArray

T = TypeVar("T")


class Codec(Generic[T]):
    """Between a Python object and what the native side takes. `block` is for messages."""

    _type_name: str
    _descriptors = b""

    def _encode(self, item: T, block: str) -> object:
        raise NotImplementedError

    def _decode(self, native: Any, block: str) -> T:
        raise NotImplementedError


def mismatch(block: str, expected: str, item: object) -> TypeError:
    return TypeError(f"block `{block}` holds {expected}, not {type(item).__name__}")


class Plain(Codec[T]):
    def __init__(self, message: str, kind: type[T], accepts: Callable[[object], bool]) -> None:
        self._type_name = f"fuss.data.v1.{message}"
        self.kind: Callable[[Any], T] = kind
        self.expected = kind.__name__
        self.accepts = accepts

    def _encode(self, item: T, block: str) -> object:
        if type(item) is not self.kind:
            if not self.accepts(item):
                raise mismatch(block, self.expected, item)
            item = self.kind(item)
        if isinstance(item, int) and not -(2**63) <= item < 2**63:
            raise OverflowError(f"block `{block}` holds an int of 64 bits, and this one has more")
        return item

    def _decode(self, native: T, block: str) -> T:
        return native


def is_numpy(item: object, name: str) -> bool:
    kind = item if isinstance(item, type) else type(item)
    return kind.__module__ == "numpy" and kind.__name__.rstrip("_") == name


PLAIN: dict[type, Plain[Any]] = {
    float: Plain("Number", float, lambda item: isinstance(item, numbers.Real)),
    int: Plain("Integer", int, lambda item: isinstance(item, numbers.Integral)),
    bool: Plain("Flag", bool, lambda item: is_numpy(item, "bool")),
    str: Plain("Text", str, lambda item: isinstance(item, str)),
    bytes: Plain("Blob", bytes, lambda item: isinstance(item, bytes | bytearray | memoryview)),
}


class Array(Codec["NDArray[np.float64]"]):
    """What a block of doubles holds: `Array(3, 4)`, or `Array(-1, 3)` for any number of rows.

    `Array()` has one dimension of any length. Rust and C see the numbers row by row, and no shape.

    >>> Array(-1, -1)
    Traceback (most recent call last):
    ValueError: (-1, -1) is no shape. Give lengths as in Array(3, 4), one of which may be -1.
    """

    _type_name = "fuss.data.v1.Numbers"

    def __init__(self, *shape: int) -> None:
        self._shape = shape or (-1,)
        if self._shape.count(-1) > 1 or not all(
            isinstance(n, int) and (n > 0 or n == -1) for n in self._shape
        ):
            raise ValueError(
                f"{shape} is no shape. Give lengths as in Array(3, 4), one of which may be -1."
            )

    def _encode(self, item: NDArray[np.float64], block: str) -> object:
        import numpy as np

        expected = f"an array of shape {self._shape}"
        if np.any(getattr(item, "mask", False) if isinstance(item, np.ndarray) else False):
            raise ValueError(f"block `{block}` holds {expected}, with no mask. Use `filled` first.")
        try:
            array = np.asarray(item)
        except ValueError as error:
            raise ValueError(f"block `{block}` holds {expected}: {error}") from None
        if array.dtype.kind not in "biuf":
            given = f"{type(item).__name__} of {array.dtype}"
            raise TypeError(f"block `{block}` holds an array of real numbers, not {given}")
        fits = (
            wanted in (-1, found) for wanted, found in zip(self._shape, array.shape, strict=True)
        )
        if array.ndim != len(self._shape) or not all(fits):
            raise ValueError(f"block `{block}` holds {expected}, not {array.shape}")
        return array.astype(np.float64, copy=False).tobytes()

    def _decode(self, native: bytes, block: str) -> NDArray[np.float64]:
        import numpy as np

        if not native:
            return np.zeros([max(length, 0) for length in self._shape])
        array = np.frombuffer(native).copy()
        fixed = abs(math.prod(self._shape))
        if array.size % fixed if -1 in self._shape else array.size != fixed:
            raise ValueError(
                f"block `{block}` should hold an array of shape {self._shape}, "
                f"but was given {array.size} numbers"
            )
        return array.reshape(self._shape)


class Protobuf(Codec["Message"]):
    def __init__(self, kind: type[Message]) -> None:
        from google.protobuf.descriptor_pb2 import FileDescriptorSet

        self.kind = kind
        self._type_name = kind.DESCRIPTOR.full_name
        files = FileDescriptorSet()
        for file in dict.fromkeys(with_imports(kind.DESCRIPTOR.file)):
            files.file.add().MergeFromString(file.serialized_pb)
        self._descriptors = files.SerializeToString()

    def _encode(self, item: Message, block: str) -> object:
        if not isinstance(item, self.kind):
            raise mismatch(block, self._type_name, item)
        if not item.IsInitialized():
            missing = ", ".join(item.FindInitializationErrors())  # type: ignore[attr-defined]
            raise ValueError(
                f"block `{block}` holds {self._type_name}, and this one lacks {missing}"
            )
        return item.SerializeToString(deterministic=True)

    def _decode(self, native: bytes, block: str) -> Message:
        return self.kind.FromString(native)


def with_imports(file: Any) -> list[Any]:
    """File _descriptors, each after those that it imports."""
    return [found for imported in file.dependencies for found in with_imports(imported)] + [file]


def codec_for(holds: type[T] | Codec[T], block: str) -> Codec[Any]:
    if isinstance(holds, Codec):
        return holds
    if isinstance(holds, type):
        if holds in PLAIN:
            return PLAIN[holds]
        if is_numpy(holds, "ndarray"):
            return Array()
        # A message class has imported it, and it may not be installed.
        protobuf = sys.modules.get("google.protobuf.message")
        if protobuf and issubclass(holds, protobuf.Message):
            return Protobuf(cast("type[Message]", holds))
    raise TypeError(
        f"block `{block}` cannot hold {holds!r}. Give float, int, bool, str, bytes, "
        "an Array(...) or a protobuf message class."
    )
