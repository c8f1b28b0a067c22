"""The segments of a script: which marks stand on their own, and which letters are vowels."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from unicodedata import category

from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import ClassDeclaration, Grammar, SegmentDeclaration
from wugsmith.engine.patterns import Matrix, Value
from wugsmith.learner.common.corpus import Corpus, Word

MANY_BASES = 8  # a mark that sits on so many letters is a segment, as the vowel signs of Arabic and Hindi are
MOST_LETTERS = 500  # a script with more writes syllables or words, and has no vowels to find


def respelt(corpus: Corpus, start: Grammar) -> Corpus:
    """Under `letters`, the corpus with the segments and the vowels that its words show, unless she has said."""
    lines, pairs = corpus.declarations, corpus.pairs
    if Engine(Grammar(lines)).inventory.name != "letters":
        return corpus
    hers = {symbol for line in Grammar(lines).every(SegmentDeclaration) for symbol in line.symbols}
    if marks := _free_marks([word for pair in pairs for word in pair[:2]]) - hers:
        lines += declared(marks, 1, "signs that are segments of their own")
        stems, forms = (Engine(Grammar(lines)).split(["".join(pair[n]) for pair in pairs]) for n in (0, 1))  # type: ignore[arg-type]
        pairs = tuple(pair._replace(stem=stem, form=form) for pair, stem, form in zip(pairs, stems, forms, strict=True))
    if all(line.name != "V" for line in start.every(ClassDeclaration)):
        vowels, glides = _vowels(Engine(Grammar(lines)), [word for pair in pairs for word in pair[:2]])
        lines += declared(vowels - marks - hers, 1, "the vowels") + declared(glides - hers, 0, "no vowel here")
    return replace(corpus, pairs=pairs, declarations=lines)


def declared(symbols: set[str], syllabic: int, comment: str) -> tuple[SegmentDeclaration, ...]:
    features = Matrix((Value("syllabic", syllabic, syllabic),))
    return (SegmentDeclaration(tuple(sorted(symbols)), features=features, comment=comment),) if symbols else ()


def _free_marks(words: Sequence[Word]) -> set[str]:
    bases: dict[str, set[str]] = defaultdict(set)
    for segment in {segment for word in words for segment in word}:
        for mark in segment[1:]:
            if category(mark).startswith("M"):
                bases[mark].add(segment[0])
    return set(bases) if any(len(letters) >= MANY_BASES for letters in bases.values()) else set()


def _vowels(engine: Engine, words: Sequence[Word]) -> tuple[set[str], set[str]]:
    """Vowels and consonants tend to alternate. That corrects the inventory's guess, or stands in for one."""
    neighbours: dict[str, Counter[str]] = defaultdict(Counter)
    for (one, other), count in Counter(
        pair for word in set(words) for pair in zip(word, word[1:], strict=False)
    ).items():
        if one != other and engine.inventory.features(one) and engine.inventory.features(other):
            neighbours[one][other] += count
            neighbours[other][one] += count
    guessed = set(filter(engine.inventory.is_vowel, neighbours))

    def beside(letter: str, others: set[str]) -> float:
        return sum(count for other, count in neighbours[letter].items() if other in others) / neighbours[letter].total()

    glides = {letter for letter in guessed if neighbours[letter].total() >= 50 and beside(letter, guessed) > 0.7}
    glides |= {letter for letter in guessed if letter.lower() in glides}
    if guessed or len(neighbours) > MOST_LETTERS:
        return guessed - glides, glides
    return _sukhotin(neighbours), set()


def _sukhotin(neighbours: dict[str, Counter[str]]) -> set[str]:
    """Sukhotin's algorithm: the next vowel is the letter that most often stands beside consonants and not vowels."""
    totals = {letter: neighbours[letter].total() for letter in sorted(neighbours)}
    beside_vowels: Counter[str] = Counter()
    vowels: set[str] = set()
    while totals:
        best = max(totals, key=lambda letter: totals[letter] - 2 * beside_vowels[letter])
        if beside_vowels[best] / totals.pop(best) >= (0.5 if len(vowels) < 3 else 0.3):
            break
        vowels.add(best)
        beside_vowels.update(neighbours[best])
    return vowels
