"""The options of counting."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from pmikit.core import limits
from pmikit.core.errors import OptionError
from pmikit.core.options import Settings, names, one_of, option, switch, text, whole
from pmikit.core.wording import advise, flag
from pmikit.io.lists.word_lists import WORD_LIST, word_list

WHOLE_UNIT = "all"
check_side = whole(0, limits.WINDOW)


def _window(name: str, value: Any) -> int | str:
    if str(value).lower() == WHOLE_UNIT:
        return WHOLE_UNIT
    try:
        return int(whole(1, limits.WINDOW)(name, value))
    except OptionError as error:
        raise OptionError(f"{error} For the whole unit, {advise('window', 'all')}.") from None


@dataclass(frozen=True)
class Counting(Settings):
    """Which words are counted, and what counts as a context."""

    window: int | str = option(
        5,
        _window,
        "N|all",
        "How many words on each side of a word are its contexts; all takes the whole unit.",
    )
    left: int | None = option(
        None, check_side, "N", "The window on the left only (default: the same as the window)."
    )
    right: int | None = option(
        None, check_side, "N", "The window on the right only (default: the same as the window)."
    )
    weighting: str = option(
        "flat",
        one_of("flat", "linear", "harmonic"),
        "NAME",
        "How much distant words in the window count: flat (as much as near ones), linear or "
        "harmonic (less and less).",
    )
    close_gaps: bool = option(
        False,
        switch,
        "",
        "Skip over rare words and stop words, so that the window reaches further.",
    )
    min_count: int = option(1, whole(1), "N", "Leave out words that occur fewer times than this.")
    max_words: int | None = option(
        None, whole(1), "N", "Keep only this many words, the most frequent."
    )
    max_contexts: int | None = option(
        None, whole(1), "N", "Use only this many words as contexts, the most frequent."
    )
    stopwords: tuple[str, ...] = option(
        (),
        lambda _, value: word_list(value),
        "FILE|CODE",
        "Leave out these words: a file of them, or a language code such as en or de for its "
        "function words. en-iso is a longer list.",
        accepts=WORD_LIST,
    )
    pos: tuple[str, ...] = option(
        (),
        names,
        "TAG,...",
        "In tagged text, count only words with these parts of speech, such as NOUN,ADJ.",
    )
    contexts: str = option(
        "words",
        one_of("words", "positions", "units", "dependencies"),
        "KIND",
        "What each word is counted with: words nearby; positions, which are words with their "
        "place (cat@-1); the units that it occurs in; or dependencies from a parse (obj:tea).",
    )
    by: str | None = option(
        None,
        text,
        "COLUMN",
        "Count each word with the values of this column, such as a category, instead of with the "
        "words nearby.",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.by is not None and self.contexts != "words":
            raise OptionError(
                f"{flag('by')} and {flag('contexts')} each say what a context is. Give only one."
            )
        if self.has_window:
            if self.sides == (0, 0):
                raise OptionError(
                    f"{flag('left')} and {flag('right')} are both 0, so the window is empty. Raise "
                    "one."
                )
            return
        other = flag("by") if self.by else flag("contexts", self.contexts)
        if self.whole_unit and (self.by or self.contexts != "words"):
            raise OptionError(f"{flag('window', 'all')} does not go with {other}. Give only one.")
        for name, unset in (("left", None), ("right", None), ("weighting", "flat")):
            if getattr(self, name) != unset:
                kind = flag("window", "all") if self.whole_unit else other
                raise OptionError(f"{flag(name)} has no meaning with {kind}. Leave it out.")

    @property
    def whole_unit(self) -> bool:
        """Whether two words co-occur once for each unit that holds both."""
        return self.window == WHOLE_UNIT

    @property
    def word_contexts(self) -> bool:
        """Whether the contexts are plain words."""
        return self.contexts == "words" and self.by is None

    @property
    def has_window(self) -> bool:
        """Whether contexts are taken from a span of so many words."""
        return not self.whole_unit and (self.word_contexts or self.contexts == "positions")

    @property
    def sides(self) -> tuple[int, int]:
        """The reach of the window to the left and to the right."""
        window = self.window if isinstance(self.window, int) else limits.WINDOW
        left, right = (window if side is None else side for side in (self.left, self.right))
        return left, right
