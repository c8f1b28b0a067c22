"""The network has one set of marks for a word. Where a compound's members need their own, it gives no form."""

from wugsmith.engine.grammar import Entry, Grammar
from wugsmith.engine.lexicon import listed_forms, listed_stem
from wugsmith.engine.wording import abridged

DEFINITIONS = """\
# Compounds, whose members would each need their own marks, tags or stem.
define Like(Stems) [[Segment+] .o. Key .o. Unstress .o. [Stems .o. Key .o. Unstress].l].u;
define Divided $[Segment "+"+ Segment];
define WithMember(Stems) Divided & [(?* "+") Like(Stems) ("+" ?*)];
define WithHead(Stems) Divided & [?* "+" Like(Stems) "+"*];"""


def has_traits(entry: Entry) -> bool:
    return bool(entry.marks or entry.tags)


def is_listed_in(entry: Entry, cell: str | None) -> bool:
    return bool(listed_forms(entry, cell)) or listed_stem(entry, cell) is not None


def caveat(grammar: Grammar) -> str | None:
    """None if the network gives every compound as `apply` does."""
    lemmas = [entry.lemma for entry in grammar.entries if has_traits(entry) or entry.listed or entry.stems]
    if not lemmas:
        return None
    return (
        "The network gives no form for a word typed with + if a member has marks or tags, or the last has a listed "
        f"stem or form. That concerns {abridged(list(dict.fromkeys(lemmas)))}. Give such a compound its own entry."
    )
