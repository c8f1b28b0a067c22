"""The settings that make one learner into the five of the thesis. The defaults are those of Table 4.1."""

from dataclasses import Field, dataclass, field, fields
from typing import Any, Literal

from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Grammar


def _option(default: Any, text: str, **more: Any) -> Any:
    return field(default=default, metadata={"help": text, **more})


def _share(default: float, text: str) -> Any:
    return _option(default, text, least=0, most=1)


def _epochs(default: int) -> Any:
    return _option(default, "How many times the learner hears the data.", least=0)


def _check_range(option: Field[Any], value: object) -> None:
    """An option with a least value is a count, and one with a most value too is a share."""
    least, most = option.metadata.get("least"), option.metadata.get("most")
    if least is None or (value is None and option.default is None):
        return
    if most is None:
        if not (isinstance(value, int) and value >= least):
            raise WugsmithError(f"{option.name} must be a whole number, {least} or more, not {value!r}")
    elif not (isinstance(value, int | float) and least <= value <= most):
        hint = f"The default is {option.default}."
        raise WugsmithError(f"{option.name} must lie from {least} to {most}, not {value!r}", hint=hint)


CHANGE_FORCE = "The anti-entropic force on an internal change's morpholexicality."
SUFFIX_FORCE = "The anti-entropic force on a suffix's morpholexicality."
INCLUSION_FORCE = "The anti-entropic force on a stem's inclusion in a rule."


@dataclass(frozen=True, kw_only=True)
class Basic:
    """Section 3.1: internal changes and suffixes by minimal generalisation, and no marks."""

    seed: int = _option(0, "The seed of every random choice.", least=0)
    epochs: int = _epochs(10)
    tokens: int | None = _option(None, "The words heard in an epoch. By default, the sum of the frequencies.", least=1)
    frequency_power: float = _share(1.0, "Words are heard by their frequency to this power: at 0, all equally often.")
    longest_suffix: int = _option(3, "The most segments that a suffix may have.", least=0)
    site: Literal["rightmost", "leftmost", "all"] = _option(
        "rightmost", "Where an internal change applies in a word that it matches more than once."
    )
    start: Grammar | None = _option(None, "A grammar to train further.", flag="--from")

    def __post_init__(self) -> None:
        for option in fields(self):
            _check_range(option, getattr(self, option.name))
        if self.site not in ("rightmost", "leftmost", "all"):
            raise WugsmithError(f"site must be rightmost, leftmost or all, not {self.site!r}")


@dataclass(frozen=True, kw_only=True)
class Naive(Basic):
    """Section 3.1.3: both components are held to the whole form, so that both learn the suffix."""


@dataclass(frozen=True, kw_only=True)
class ML(Basic):
    """Section 3.2: beliefs in which rules are morpholexical, and in which stems are marked for them."""

    epochs: int = _epochs(55)
    morpholexical_rate: float = _share(0.05, "How far evidence moves the belief that a rule is morpholexical.")
    change_force: float = _share(0.005, CHANGE_FORCE)
    suffix_force: float = _share(0.005, SUFFIX_FORCE)
    change_prior: float = _share(0.9, "The first belief that an internal change is morpholexical.")
    suffix_prior: float = _share(0.1, "The first belief that a suffix is morpholexical.")
    inclusion_rate: float = _share(0.05, "How far evidence moves the belief that a stem is included in a rule.")
    inclusion_force: float = _share(0.005, INCLUSION_FORCE)
    inclusion_prior: float = _share(0.05, "The belief in an inclusion when it is first encouraged.")
    exception_rate: float = _share(0.2, "How far evidence moves the belief that a stem is an exception to a rule.")
    exception_force: float = _share(0.01, "The anti-entropic force on a stem's being an exception to a rule.")
    exception_prior: float = _share(0.2, "The belief in an exception when it is first encouraged.")
    beliefs: bool = _option(True, "Write uncertain beliefs in the file, beside the most likely grammar.")


@dataclass(frozen=True, kw_only=True)
class EL(ML):
    """ML with the phonology given, so that it learns one suffix behind several allomorphs."""

    phonology: Grammar | None = _option(None, "The rules that apply after suffixation.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.phonology is None and self.start is None:
            raise WugsmithError(
                "dunbar-el is given the phonology, and there is none",
                hint="Name a file of the rules that follow suffixation with --phonology, or use dunbar-ml.",
            )


@dataclass(frozen=True, kw_only=True)
class DL(ML):
    """Section 3.3: several rules with one change, and a belief in the existence of each."""

    change_force: float = _share(5e-5, CHANGE_FORCE)
    suffix_force: float = _share(5e-5, SUFFIX_FORCE)
    inclusion_force: float = _share(5e-5, INCLUSION_FORCE)
    change_existence_rate: float = _share(0.2, "How far evidence moves the belief that an internal change exists.")
    suffix_existence_rate: float = _share(0.1, "How far evidence moves the belief that a suffix exists.")
    existence_force: float = _share(5e-5, "The anti-entropic force on a rule's existence.")
    existence_prior: float = _share(0.0, "The belief in a rule's existence when it is first posited.")
