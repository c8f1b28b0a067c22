"""Frozen dataclasses that are quick to define.

`dataclass(frozen=True)` compiles six methods for each class, which for the grammar model took a tenth of a one-word
`apply`. Here only the constructor is compiled, and only once it is called.
"""

from collections.abc import Sequence
from copy import copy
from dataclasses import MISSING, FrozenInstanceError, dataclass, field, fields, make_dataclass
from operator import attrgetter
from threading import RLock
from typing import Any, NoReturn, TypeVar, cast, dataclass_transform
from weakref import WeakValueDictionary

T = TypeVar("T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen(cls: type[T]) -> type[T]:
    """As `dataclass(frozen=True, slots=True)`."""
    return _defined(cls, kw_only=False)


@dataclass_transform(frozen_default=True, kw_only_default=True, field_specifiers=(field,))
def frozen_with_keywords(cls: type[T]) -> type[T]:
    """As `frozen`, with `kw_only=True`."""
    return _defined(cls, kw_only=True)


@dataclass_transform(frozen_default=True)
def interned(cls: type[T]) -> type[T]:
    """As `frozen`, but equal values are one object. So it costs nothing to compare them, or to use them as keys."""
    made: Any = dataclass(init=False, repr=False, eq=False, slots=True, weakref_slot=True)(cls)
    defaults = {one.name: one.default for one in fields(made)}
    living: WeakValueDictionary[tuple[Any, ...], T] = WeakValueDictionary()
    lock = RLock()

    def new(cls: type[T], *values: Any, **named: Any) -> T:
        if named or len(values) != len(defaults):
            values = _completed(defaults, values, named)
        if (self := living.get(values)) is not None:
            return self
        self = object.__new__(cls)
        _restore(self, values)
        with lock:
            return living.setdefault(values, self)

    made.__new__, made.__reduce__ = new, lambda self: (made, tuple(_state(self)))
    made.__repr__, made.__setattr__, made.__delattr__ = _shown, _refuse, _refuse
    return cast(type[T], made)


def _completed(defaults: dict[str, Any], values: tuple[Any, ...], named: dict[str, Any]) -> tuple[Any, ...]:
    """A value for each field, in order."""
    rest = [named.pop(name, default) for name, default in list(defaults.items())[len(values) :]]
    if named or len(values) > len(defaults) or MISSING in rest:
        raise TypeError(f"the fields are {', '.join(defaults)}")
    return (*values, *rest)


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


def _restore(self: Any, state: Sequence[Any]) -> None:
    for name, value in zip(self.__dataclass_fields__, state, strict=True):
        object.__setattr__(self, name, value)


def _refuse(self: object, name: str, value: object = None) -> NoReturn:
    raise FrozenInstanceError(f"cannot assign to field {name!r}")
