"""Slips between words and lemmas."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from wugsmith.engine.batch.stars import look_up_prints
from wugsmith.engine.batch.words import Words
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Entry
from wugsmith.engine.lexicon import Lexicon
from wugsmith.engine.traits import names_outside_cycles
from wugsmith.engine.typed_words import typed_word

LONG_LIST = 100  # words; in a longer list, a few are spelt like lemmas by chance


def lemmas_as_words(lexicon: Lexicon, texts: Sequence[str]) -> dict[int, WugsmithError]:
    """The words that are a lemma's name and no entry's stem. A long list is judged by most of its first words."""
    if not lexicon.entries:
        return {}
    rows = [row for row, text in enumerate(texts[:LONG_LIST]) if lexicon.named(text.strip())]
    stems = _homophones(lexicon, {row: texts[row] for row in rows})
    names = {row: texts[row].strip() for row in rows if row not in stems}
    if len(texts) > LONG_LIST and len(names) < LONG_LIST / 2:
        return {}
    return {row: _lemma_as_word(lexicon, name) for row, name in names.items()}


def _homophones(lexicon: Lexicon, texts: Mapping[int, str]) -> dict[int, list[Entry]]:
    """The entries that have each row's text as their stem, for the rows that have any."""
    if not texts:
        return {}
    rows = list(texts)
    found = lexicon.homophones(lexicon.read(texts.values()))
    return {rows[word]: entries for word, entries in found.items()}


def _lemma_as_word(lexicon: Lexicon, name: str) -> WugsmithError:
    hint = (
        f"Give its stem, {_stems_of(lexicon, name)}; `apply` also takes --lemma {name}, or a column called lemma. "
        f"For a new stem, write /{name}/."
    )
    return WugsmithError(f"{name} is a lemma, and no entry's stem", hint=hint)


def stray_faults(
    lexicon: Lexicon,
    words: Words,
    texts: Sequence[str],
    lemmas: Sequence[str | None],
    surface_forms: Callable[[Sequence[str]], Iterable[tuple[str, str]]],
) -> dict[int, WugsmithError]:
    """The words that don't belong to their listed lemma. A table may cite one by its name, or by any of its forms."""
    strays = {row: lemmas[row] or "" for row in lexicon.strays(words, lemmas) if texts[row] != lemmas[row]}
    if not strays:
        return {}
    form_lemmas, forms = [], []
    for lemma, form in surface_forms(list(dict.fromkeys(strays.values()))):
        form_lemmas.append(lemma)
        forms.append(form)
    cited = set(zip(form_lemmas, _sounds(lexicon.read(forms)), strict=True))
    sounds = _sounds(words)
    return {
        row: not_its_stem(lexicon, texts[row], lemma)
        for row, lemma in strays.items()
        if (lemma, sounds[row]) not in cited
    }


def _sounds(words: Words) -> list[int]:
    return list(look_up_prints(words, stress=False).tolist())


def _stems_of(lexicon: Lexicon, lemma: str) -> str:
    return " or ".join(dict.fromkeys(f"/{lexicon.entries[entry].stem}/" for entry in lexicon.named(lemma)))


def not_its_stem(lexicon: Lexicon, text: str, lemma: str) -> WugsmithError:
    hint = (
        "Leave out the word to derive the entry, or the lemma to derive the word. "
        f"If {lemma} has both stems, add a second entry with /{text}/."
    )
    return WugsmithError(f"{text} is not the stem of {lemma}, which is {_stems_of(lexicon, lemma)}", hint=hint)


def unlisted_homophones(lexicon: Lexicon, texts: Sequence[str], lemmas: Sequence[str | None]) -> dict[int, list[Entry]]:
    """For each word that has an unlisted lemma and no marks of its own, the entries with its stem, if there are any."""
    if not lexicon.entries:
        return {}
    names = names_outside_cycles(lexicon.grammar)
    typed = {
        row: typed_word(texts[row], names) for row, lemma in enumerate(lemmas) if lemma and not lexicon.named(lemma)
    }
    unmarked = {row: word for row, (word, own) in typed.items() if word and (own is None or own.marks is None)}
    return _homophones(lexicon, unmarked)


def unlisted_homophone(text: str, lemma: str, entries: Sequence[Entry]) -> WugsmithError:
    listed = " or ".join(dict.fromkeys(entry.lemma for entry in entries))
    hint = f"Did you mean {listed}? If {lemma} is another word, write '{text}[]', or use `apply --new-lemmas`."
    return WugsmithError(f"the lexicon has no lemma {lemma}, but has its stem {text}", hint=hint)
