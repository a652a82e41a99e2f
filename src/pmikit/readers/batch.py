"""What every reader yields."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TypeAlias

BATCH_CHARACTERS = 1 << 20
BATCH_TOKENS = 1 << 17

# A word, or its form (as typed, with the spaces and punctuation around it) and the word.
Token: TypeAlias = str | tuple[str, str]


@dataclass(frozen=True, eq=False)
class Origin:
    """One file or Python object. All of its batches share the same instance."""

    name: str
    noun: str  # what a record is called there: line, row or item
    flows: bool = False  # whether a paragraph or sentence may run on into the next record


@dataclass(frozen=True)
class Batch:
    """Some records, as raw text with one record a line, or as lists of tokens.

    `numbers` gives each record's place in its origin; a single number is that of the first, and
    the rest follow on. A long line may be cut between batches, and then keeps its number.
    """

    origin: Origin
    numbers: int | list[int]
    records: str | list[list[Token]]
    columns: dict[str, list[str]] = field(default_factory=dict)  # one value a record
    annotations: dict[str, list[str]] = field(default_factory=dict)  # one value a token
    heads: list[int] = field(default_factory=list)  # from each token to its head; 0 for none

    def number(self, record: int) -> int:
        """Return the place of a record in its origin."""
        return self.numbers + record if isinstance(self.numbers, int) else self.numbers[record]


def one_a_line(texts: list[str]) -> str:
    """Join texts so that each is one line of a batch."""
    return "\n".join([text.replace("\n", " ") for text in texts] + [""]).replace("\0", " ")
