"""The kinds of statement, and the keywords that start them."""

from typing import TypeAlias, cast

from wugsmith.engine import grammar as model

# A `match` on this union is exhaustive, so mypy names every place that has yet to handle a new kind.
KnownStatement: TypeAlias = (
    model.Block
    | model.Cells
    | model.ClassDeclaration
    | model.Comment
    | model.Entry
    | model.Include
    | model.InventoryDeclaration
    | model.Lexicon
    | model.Phonemes
    | model.Rule
    | model.Scorer
    | model.SegmentDeclaration
    | model.Syllables
    | model.Test
)

# Each keyword, with the example that an error in its line shows.
KEYWORDS = {
    "inventory": '`inventory ipa` or `inventory "features.tsv"`',
    "include": '`include "other.rules"`',
    "segment": "`segment tʃ dʒ` or `segment I [+syllabic, +high]`",
    "phonemes": "`phonemes p t k a i u`",
    "class": "`class Front = {i, e}`",
    "syllables": "`syllables (C)V(C)`",
    "cells": "`cells singular plural`",
    "scorer": "`scorer nsfc`",
    "block": "`block suffixes @first-match`",
    "lexicon": "`lexicon`, with the entries on the lines below",
    "test": "`test sting => stʌŋ` or `test /nid/ => nidəd`",
}


def known(statement: model.Statement) -> KnownStatement:
    """The same statement, for a `match`. A test holds the union to the kinds that the model has."""
    return cast(KnownStatement, statement)
