"""What a grammar's tests found."""

from dataclasses import dataclass, field

from wugsmith.engine.errors import WugsmithError
from wugsmith.tables.results import Results

CHANGE = ("word", "cell", "golden", "now")


@dataclass(frozen=True)
class Verdict:
    """What a grammar's tests found. It is true if they passed."""

    source: str
    tests: int
    failures: list[WugsmithError]  # `test` lines that fail, and words of the golden file that can't be derived
    golden: str | None = None  # the file, if there is one
    forms: int = 0
    changes: Results = field(default=Results(CHANGE, []))  # from the golden file as it was
    updated: bool = False

    def __bool__(self) -> bool:
        return not self.failures and (self.updated or not self.changes)

    def summary(self, limit: int | None = 40) -> str:
        """The changed forms, at most `limit` of them, and a line that sums up."""
        lines = Results(CHANGE, self.changes.rows[:limit]).aligned() if self.changes else []
        if limit is not None and len(self.changes) > limit:
            lines.append(f"... and {len(self.changes) - limit:,} more")
        parts = [_count(self.tests, "test line")]
        if not self.golden:
            parts.append("no golden file")
        elif self.updated:
            parts.append(f"{_count(self.forms, 'form')} written to {self.golden}")
        else:
            parts.append(_count(self.forms, "golden form"))
        wrong = [_count(len(self.failures), "failure")] * bool(self.failures)
        wrong += [_count(len(self.changes), "change")] * bool(self.changes)
        status = "FAILED" if not self else "passed" if self.tests or self.golden else "nothing to test"
        lines.append(f"{self.source}: {status}: {', '.join(parts + wrong)}")
        return "\n".join(lines)

    def __str__(self) -> str:
        return "\n".join([*map(str, self.failures), self.summary()])


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
