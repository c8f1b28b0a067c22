"""A grammar's text in the canonical layout, with nothing of it lost."""

from wugsmith.dsl.printer import print_grammar
from wugsmith.dsl.reader import read_grammar
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Comment, Statement


def formatted(text: str, source: str, encoding: str | None = None) -> str:
    """The text, whose lines end in "\\n", laid out. Comments stay as typed. A mistake is an error."""
    grammar = read_grammar(text, source, encoding)
    typed, statements = text.split("\n"), iter(grammar.statements)
    lines = print_grammar(grammar).split("\n")
    new = "\n".join(_with_typed_comment(line, next(statements), typed) if line else "" for line in lines)
    if new != text and read_grammar(new, source, encoding) != grammar:
        raise WugsmithError(f"{source} is left as it was, since the new layout would be read as another grammar")
    return new


def _with_typed_comment(printed: str, statement: Statement, typed: list[str]) -> str:
    """The reader composes accents and drops invisible characters, such as a soft hyphen. A comment keeps them."""
    comment = statement.text if isinstance(statement, Comment) else statement.comment
    if not comment.strip() or not statement.place:
        return printed

    def words(line: str) -> str:
        """What follows the % that opens the comment. An earlier one may stand in quotes."""
        return "%".join(line.split("%")[-1 - comment.count("%") :]).lstrip()

    return printed.removesuffix(words(printed)) + words(typed[statement.place.line - 1]).rstrip()
