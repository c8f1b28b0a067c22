"""What a grammar's tests found."""

from dataclasses import dataclass, field

from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.wording import counted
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
        parts = [counted(self.tests, "test line")]
        if not self.golden:
            parts.append("no golden file")
        elif self.updated:
            parts.append(f"{counted(self.forms, 'form')} written to {self.golden}")
        else:
            parts.append(counted(self.forms, "golden form"))
        if self.failures:
            parts.append(counted(len(self.failures), "failure"))
        if self.changes:
            parts.append(counted(len(self.changes), "change"))
        lines.append(f"{self.source}: {self._status()}: {', '.join(parts)}")
        return "\n".join(lines)

    def _status(self) -> str:
        if not self:
            return "FAILED"
        return "passed" if self.tests or self.golden else "nothing to test"

    def __str__(self) -> str:
        return "\n".join([*map(str, self.failures), self.summary()])
