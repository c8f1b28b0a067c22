"""The formats that a table is written in. They stand apart so that `--help` need not load the writer."""

from typing import Literal, TypeAlias

TextFormat: TypeAlias = Literal["table", "tsv", "csv"]
Format: TypeAlias = Literal[TextFormat, "xlsx"]
