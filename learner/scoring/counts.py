"""Two things that the cues simply count: what roots with each vowel undergo, and how stems and forms end."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from functools import cache
from math import log1p

from wugsmith.learner.common.corpus import Word
from wugsmith.learner.scoring.lexicon import Attested, Lexicon


class Vowels:
    """Harmony and ablaut go by a root's last vowel, whatever consonants stand round it."""

    def __init__(self, lexicon: Lexicon, voters: Iterable[tuple[Attested, float]]) -> None:
        self._lexicon, self._shares = lexicon, cache(self._find_shares)
        self._votes = defaultdict[Word, defaultdict[Hashable, float]](lambda: defaultdict(float))
        for word, vote in voters:
            self._votes[self._vowel(word.stem)][word.analysis.change.edits] += vote

    def shares(self, stem: Word) -> dict[Hashable, float]:
        """Of the roots with this stem's vowel, and one more that does something else, those with each set of edits."""
        return self._shares(self._vowel(stem))

    def _find_shares(self, vowel: Word) -> dict[Hashable, float]:
        total = sum(self._votes[vowel].values()) + 1
        return {edits: votes / total for edits, votes in self._votes[vowel].items()}

    def _vowel(self, stem: Word) -> Word:
        """With the citation ending, which tells one class from another."""
        return (stem[self._lexicon.rhyme(stem)], *stem[self._lexicon.root_end(stem) :])


class Ends:
    """The last segments of real words. `roots` has one word for each root."""

    def __init__(self, lexicon: Lexicon, roots: Iterable[Attested]) -> None:
        self._lexicon = lexicon
        self._of_stems = Counter(word.stem[-1:] for word in lexicon.words)
        of_roots = Counter(word.form[-1:] for word in roots)
        self._typicality = {end: log1p(count) / log1p(of_roots.total()) for end, count in of_roots.items()}
        self.of_forms: dict[Word, list[str]] = {}  # the lemmas
        for word in lexicon.words:
            self.of_forms.setdefault(word.form[-1:], []).append(word.lemma)

    def typicality(self, form: Word) -> float:
        """How many real forms end like this one, on a log scale from none to all."""
        return self._typicality.get(form[-1:], 0.0)

    def inflectedness(self, stem: Word) -> float:
        """How much a stem ends like a form already: of the real words with its last segment, the share of forms.

        A citation ending is no sign of that, though Dutch infinitives end as past plurals do.
        """
        if self._lexicon.root_end(stem) < len(stem):
            return 0.0
        as_form = len(self.of_forms.get(stem[-1:], ()))
        return as_form / (as_form + self._of_stems[stem[-1:]] + 1)
