"""Frozen dataclasses that are quick to define.

`dataclass(frozen=True)` compiles six methods for each class, which for the grammar model took a tenth of a one-word
`apply`. Here only the constructor is compiled, and only once it is called.
"""

from copy import copy
from dataclasses import FrozenInstanceError, dataclass, field, fields, make_dataclass
from operator import attrgetter
from typing import Any, NoReturn, TypeVar, cast, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen(cls: type[T]) -> type[T]:
    """As `dataclass(frozen=True, slots=True)`."""
    return _defined(cls, kw_only=False)


@dataclass_transform(frozen_default=True, kw_only_default=True, field_specifiers=(field,))
def frozen_with_keywords(cls: type[T]) -> type[T]:
    """As `frozen`, with `kw_only=True`."""
    return _defined(cls, kw_only=True)


def _defined(cls: type[T], kw_only: bool) -> type[T]:
    made: Any = dataclass(init=False, repr=False, eq=False, slots=True, kw_only=kw_only)(cls)
    compared = attrgetter(*[one.name for one in fields(made) if one.compare] or ["__class__.__name__"])

    def construct(self: T, *values: Any, **named: Any) -> None:
        own = [(one.name, one.type, copy(one)) for one in fields(made)]
        model: Any = make_dataclass(made.__name__, own, frozen=True, repr=False, eq=False, namespace={"__doc__": "-"})
        made.__init__ = model.__init__
        made.__init__(self, *values, **named)

    def equals(self: T, other: object) -> Any:
        return compared(self) == compared(other) if type(other) is type(self) else NotImplemented

    made.__init__, made.__eq__, made.__hash__ = construct, equals, lambda self: hash(compared(self))
    made.__repr__, made.__getstate__, made.__setstate__ = _shown, _state, _restore
    made.__setattr__ = made.__delattr__ = _refuse
    return cast(type[T], made)


def _shown(self: Any) -> str:
    values = (f"{one.name}={getattr(self, one.name)!r}" for one in fields(self) if one.repr)
    return f"{type(self).__qualname__}({', '.join(values)})"


def _state(self: Any) -> list[Any]:
    return [getattr(self, name) for name in self.__dataclass_fields__]


def _restore(self: Any, state: list[Any]) -> None:
    for name, value in zip(self.__dataclass_fields__, state, strict=True):
        object.__setattr__(self, name, value)


def _refuse(self: object, name: str, value: object = None) -> NoReturn:
    raise FrozenInstanceError(f"cannot assign to field {name!r}")
