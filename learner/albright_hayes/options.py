"""The settings of the two learners."""

from dataclasses import dataclass, field
from typing import Any

from wugsmith.engine.errors import WugsmithError

LEAST_LEVEL, MOST_LEVEL = 0.5, 0.999  # the confidence levels for which Student's t is computed


def _option(default: Any, text: str, **more: Any) -> Any:
    return field(default=default, metadata={"help": text, **more})


def _level(default: float, text: str) -> Any:
    """The default is that of the 2003 study. A `.in` file gets the Java learner's, and so its scores."""
    return _option(default, f"{text} For a .in file it is 0.75.", java=0.75)


@dataclass(frozen=True, kw_only=True)
class PinkerPrince:
    confidence: float = _level(0.55, "The level of the lower confidence limit on a rule's reliability.")
    by_token: bool = _option(False, "Count each word as often as its frequency says, and not once.")
    find_phonology: bool = _option(True, "Find the phonological rules that mend illicit sequences.")
    privative: bool = _option(True, "Make classes of IPA segments as in the 2003 study: no [-nasal], [-coronal], etc.")
    examples: int = _option(5, "How many supporting words, and how many exceptions, to list beside a rule.")

    def __post_init__(self) -> None:
        check_level("confidence", self.confidence)
        if not (isinstance(self.examples, int) and self.examples >= 0):
            raise WugsmithError(f"examples must be a whole number, 0 or more, not {self.examples!r}")


@dataclass(frozen=True, kw_only=True)
class Options(PinkerPrince):
    impugnment: bool = _option(True, "Distrust a rule that owes its hits to a more specific one.")
    upper_confidence: float = _level(0.95, "The level of the upper confidence limit, in impugnment.")
    doppelgangers: bool = _option(False, "Try each change in the contexts found for its rivals too.")
    keep_all: bool = _option(False, "Keep the rules that can never decide a score too.")

    def __post_init__(self) -> None:
        super().__post_init__()
        check_level("upper_confidence", self.upper_confidence)


def check_level(name: str, level: float) -> None:
    if not (isinstance(level, int | float) and LEAST_LEVEL <= level <= MOST_LEVEL):
        hint = "A level is a share, such as 0.75. At 0.5 the size of the evidence hardly counts."
        raise WugsmithError(f"{name} must lie from {LEAST_LEVEL} to {MOST_LEVEL}, not {level!r}", hint=hint)
