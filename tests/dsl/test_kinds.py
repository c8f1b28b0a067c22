"""A kind of statement that the model gains must join the unions that mypy checks each `match` against."""

from typing import get_args

from wugsmith.dsl.statements import KnownStatement
from wugsmith.engine import grammar


def test_the_union_of_statements_is_the_models():
    classes = {value for value in vars(grammar).values() if isinstance(value, type)}
    kinds = {kind for kind in classes if issubclass(kind, grammar.Statement)} - {grammar.Statement}
    assert set(get_args(KnownStatement)) == kinds
