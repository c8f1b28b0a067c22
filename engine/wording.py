"""Small pieces of English and of notation that many messages need."""

VARIANT = " ~ "  # between the forms of one word


def counted(count: int, noun: str, plural: str = "") -> str:
    """`1 rule`, `1,200 rules`; give the `plural` if it doesn't just add s."""
    if count == 1:
        return f"1 {noun}"
    return f"{count:,} {plural or noun + 's'}"


def sign(plus: bool | int) -> str:
    """The sign of a feature's value, or of a mark."""
    return "+" if plus else "-"
