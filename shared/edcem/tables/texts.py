"""The texts of a sheet's cells, and the few things that are done to many of them at once."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple, Protocol, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from edcem.arrays import Codes, Floats, Integers

Bytes = NDArray[np.uint8]
Key = TypeVar("Key", bound=Hashable)

_ZERO, _ONE, _POINT, _COMMA = b"01.,"


class Spelling(NamedTuple):
    """How to get from texts of one shape to what `float` reads: ¥1.643,5 to 1643.5."""

    before: int = 0  # characters to drop at the start
    after: int = 0  # and at the end
    separator: str = ""  # of thousands
    decimal_comma: bool = False
    exponent: str = ""  # to add


AS_IT_IS = Spelling()


class Texts(Protocol):
    """A list of texts. Those of a long CSV file stay in Arrow, and any others are Python's own."""

    def __len__(self) -> int: ...

    def take(self, positions: Codes | Integers) -> Self: ...

    def extend(self, more: Sequence[str], /) -> None: ...

    def tolist(self) -> list[str]: ...

    def joined(self) -> str:
        """The texts, with a NUL between each two."""

    def distinct(self) -> tuple[list[str], Codes]:
        """Each text once, and for every text its position among those."""

    def shapes(self) -> tuple[list[str], Codes]:
        """As `distinct`, after `mask_digits`."""

    def floats(self, spelling: Spelling) -> Floats:
        """Each text as a number, correctly rounded. Raises ValueError if one is not."""


class PythonTexts(list[str]):
    def take(self, positions: Codes | Integers) -> "PythonTexts":
        return PythonTexts(map(self.__getitem__, positions.tolist()))

    def tolist(self) -> list[str]:
        return self

    def joined(self) -> str:
        return "\0".join(self)

    def distinct(self) -> tuple[list[str], Codes]:
        return factorize(self)

    def shapes(self) -> tuple[list[str], Codes]:
        content = np.frombuffer(self.joined().encode(), np.uint8)
        return factorize(mask_digits(content).tobytes().decode().split("\0"))

    def floats(self, spelling: Spelling) -> Floats:
        texts: list[str] = self
        if spelling == AS_IT_IS and "_" in "".join(texts):
            raise ValueError("float would read 1_0 as 10")
        if spelling != AS_IT_IS:
            before, after, separator, decimal_comma, exponent = spelling
            joined = " ".join(
                [text[before : -after or None].replace(separator, "") + exponent for text in texts]
            )
            texts = (joined.replace(",", ".") if decimal_comma else joined).split()
        return np.array(texts, np.float64)


def factorize(keys: Sequence[Key]) -> tuple[list[Key], Codes]:
    """Each key once, in order, and for every key its position among those."""
    positions = {key: position for position, key in enumerate(dict.fromkeys(keys))}
    return list(positions), np.fromiter(map(positions.__getitem__, keys), np.int32, len(keys))


def mask_digits(content: Bytes, starts: NDArray[np.integer] | None = None) -> Bytes:
    """UTF-8 with 1 for every digit but a leading 0, so that 12.50元 and 37.25元 have one shape, 11.11元.

    `starts` are where texts begin, if no byte parts them.
    """
    digits = content - np.uint8(_ZERO) < 10
    masked = np.empty(len(content) + 1, np.bool_)
    masked[1:] = digits | (content == _POINT) | (content == _COMMA)
    masked[0 if starts is None else starts] = False
    masked = (masked[:-1] | (content != _ZERO)) & digits
    shapes: Bytes = content - (content - np.uint8(_ONE)) * masked.view(np.uint8)
    return shapes
