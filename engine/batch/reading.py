"""Text to a batch of words."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache, cached_property

import numpy as np

from wugsmith.engine import limits
from wugsmith.engine.batch import styles
from wugsmith.engine.batch.alphabet import Alphabet
from wugsmith.engine.batch.arrays import Ints, Mask, leftmost_longest, marked, ranges, tabulate, where
from wugsmith.engine.batch.codes import MORPHEME, NOTHING, ROW_EDGE, SYLLABLE, closed
from wugsmith.engine.batch.docking import Docker
from wugsmith.engine.batch.spacing import Respacer
from wugsmith.engine.batch.words import Words
from wugsmith.engine.errors import WugsmithError
from wugsmith.engine.grammar import Rule
from wugsmith.engine.patterns import Pattern, segments, walk
from wugsmith.engine.regexes import compiled_on_use
from wugsmith.engine.sounds import chart
from wugsmith.engine.sounds.diacritics import DIACRITICS, HOLDER, PREFIXES, TWINS
from wugsmith.engine.sounds.letters import TIES, UNKNOWN_VOWEL
from wugsmith.engine.sounds.orthography import LENGTH
from wugsmith.engine.sounds.suprasegmentals import FLOATING_TWINS, SANDHI, SIGNS, STRESSES, TONE_LETTERS, TONE_MARKS
from wugsmith.engine.sounds.symbols import GLYPH_CHOICES, INVISIBLE, READ_AS, SPACES, UnknownSymbol, named, unknown

# What a character does to its neighbours.
_TRAILS = 1  # joins the one before
_LEADS = 2  # joins the one after
_APART = 4  # joins neither
_MAY_LEAD = 8  # a raised letter trails or leads, as the letters around it decide
_TONE_LETTER, _TONE_MARK, _VOWEL = 16, 32, 64
_MAY_OPEN = 128  # a declared segment of several characters starts with it

_DROPPED = "\u200b"  # what every invisible character is read as
_OVERLONG = "\x00"  # stands for a run that is too long to be a segment
_UNCODED = -1  # the code of a run that has yet to be a whole segment
_NO_SYMBOL = -1  # the rank of a run that only begins a declared segment
_JOINER = "\u200d"
# Not combining marks, though each belongs to the letter before: the non-joiner, Thai and Lao am, jamo, skin tones.
_DEPENDENT = compiled_on_use("[\u200c\u0e33\u0eb3\u1160-\u11ff\U0001f3fb-\U0001f3ff]")
_LONGEST_SEGMENT = 32  # characters
TOO_LONG = WugsmithError(f"the word has over {limits.WORD_LENGTH:,} segments", hint="Give one word a line.")


def one_a_line(texts: Sequence[str]) -> str:
    """Words as the text that a reader takes."""
    text = "\n".join([*texts, ""])
    if text.count("\n") != len(texts):
        broken = next(word for word in texts if "\n" in word)
        raise WugsmithError(f"the word {broken!r} has a line break in it", hint="Give each word on its own.")
    return text


class Reader:
    """Cuts text into runs of characters, a run a segment, and numbers the runs by walking a trie, all at once."""

    def __init__(self, alphabet: Alphabet, rules: Sequence[Rule], cyclic: bool = False) -> None:
        """If `cyclic`, square brackets are those of cycles."""
        self.brackets = "[]" if cyclic else ""
        self.alphabet, self.inventory, self.rules = alphabet, alphabet.inventory, rules
        self.spelling = self.inventory.name == "letters"
        declared = self.inventory.declared
        self.declared = {symbol for symbol in declared if len(symbol) == 1}
        self.multigraphs = {symbol: rank for rank, symbol in enumerate(declared) if len(symbol) > 1}
        self._beginnings = {symbol[: end + 1] for symbol in self.multigraphs for end in range(len(symbol))}
        self.invisible = INVISIBLE if self.spelling else INVISIBLE + GLYPH_CHOICES
        self.respelt = dict.fromkeys(SPACES, " ") | dict.fromkeys(self.invisible, "")
        if self.inventory.phonetic:
            used = "".join(declared)
            self.respelt |= {typed: meant for typed, meant in READ_AS.items() if typed not in used}
        # By code point; 0 is a character not met yet. It grows as needed, and its last entry stands for all beyond.
        self._node_of = np.zeros(1, np.intp)
        self._runs = [""]
        self._node = cache(self._new_node)
        self._kinds, self._codes = np.zeros(1, np.uint8), np.zeros(1, np.intp)
        self._dock = Docker(alphabet)

    @cached_property
    def _respaced(self) -> Respacer:
        return Respacer(self.declared)

    def read(self, text: str) -> Words:
        """`text` has a word on each line, the last line ended too."""
        typed, text = text, self.inventory.normalized(text)
        if "$" in text and not self.spelling and not any("$" in symbol for symbol in self.inventory.declared):
            for twin, tone in FLOATING_TWINS.items():
                text = text.replace(twin, tone)
        if self.inventory.phonetic and (" " in text or "/" in text):
            text = self._respaced(text)
        nodes = self._nodes("\n" + text)
        kinds = self._kinds.take(nodes)
        lines = where(nodes == self._node("\n"))
        style = np.zeros(len(lines) - 1, styles.STYLE)
        if self.inventory.macron_is_length and (LENGTH in typed or ":" in typed):
            style[[LENGTH in line or ":" in line for line in typed.split("\n")[:-1]]] = styles.LENGTH_MARK
        apart = kinds & _APART > 0
        joinable = ~(apart[1:] | apart[:-1])
        joins = self._joins(text, nodes, kinds, joinable)
        if self._has(text, " " + SPACES):
            spaced = self._spaced(nodes, lines)
            style[spaced] |= styles.SPACED
            joins[1:] |= spaced.repeat(np.diff(lines)) & joinable
            tones = where((kinds[1:] & _TONE_LETTER > 0) & (nodes[:-1] == self._node(" ")))
            style[lines.searchsorted(tones) - 1] |= styles.SPACED_TONE
        words = self._with_marks_placed(text, Words(self.alphabet, self._run_codes(nodes, joins), style))
        if self._has(text, UNKNOWN_VOWEL) and self.inventory.name == "ipa" and UNKNOWN_VOWEL not in self.declared:
            capitalised = (nodes.take(lines[:-1] + 1) == self._node(UNKNOWN_VOWEL)) & (style & styles.SPACED == 0)
            words = words.failing(capitalised, unknown(UNKNOWN_VOWEL, self.inventory.name))
        if self._has(text, self.brackets):
            from wugsmith.engine.batch.brackets import as_read

            words = as_read(words)
        return words if (too_long := words.too_long()) is None else words.failing(too_long, TOO_LONG)

    def _joins(self, text: str, nodes: Ints, kinds: Ints, joinable: Mask) -> Mask:
        """The characters that go on with the segment before them, spaces aside."""
        joins: Mask = kinds & _TRAILS > 0
        joins[1:] |= kinds[:-1] & _LEADS > 0
        joins[1:] &= joinable
        if self._has(text, TONE_LETTERS + HOLDER):
            self._join_tones(nodes, kinds, joins)
        leading = ends = np.zeros(0, np.intp)
        if self._has(text, "".join(PREFIXES)):
            leading, ends = self._leading(nodes, kinds)
        joins[leading] = False
        if self.multigraphs:
            self._join_multigraphs(nodes, kinds, joins)
        free = ~joins.take(leading)  # of a declared segment before it
        joins[ranges(leading[free] + 1, (ends - leading)[free])] = True
        return joins

    def _with_marks_placed(self, text: str, words: Words) -> Words:
        """With boundaries as flags, and with stress and tone on their vowels."""
        if self._has(text, ".") and not self.spelling:
            words.style[words.rows(where(words.codes == SYLLABLE))] |= styles.DOTTED | styles.ONSET_STRESS
        if self._has(text, STRESSES + TONE_LETTERS):
            return self._dock(words)
        return words.with_codes(closed(words.codes)) if words.codes.min() < ROW_EDGE else words

    def _join_tones(self, nodes: Ints, kinds: Ints, joins: Mask) -> None:
        """Tone letters are one run with any diacritics among them, as in ˧ˀ˥. So is ◌ with its own."""
        at = where(kinds & (_TONE_LETTER | _TRAILS) > 0)
        host = _past_diacritics(kinds, at, -1)
        joins[at[(kinds.take(host) & _TONE_LETTER > 0) | (nodes.take(host) == self._node(HOLDER))]] = True

    def _leading(self, nodes: Ints, kinds: Ints) -> tuple[Ints, Ints]:
        """The raised letters that belong to the next letter, and where that is."""
        at = where(kinds & _MAY_LEAD > 0)
        ahead = _past_diacritics(kinds, at, 1)
        before, after = kinds.take(_past_diacritics(kinds, at, -1)), kinds.take(ahead)
        between = tabulate(self._leads, nodes.take(at), before & _VOWEL, after & _VOWEL) > 0
        leads = (after & _APART == 0) & (between | (before & (_APART | _TONE_LETTER) == _APART))
        return at[leads], ahead[leads]

    def _leads(self, mark: int, after_vowel: int, before_vowel: int) -> bool:
        return chart.leads(self._runs[mark], bool(after_vowel), bool(before_vowel))

    def _nodes(self, text: str) -> Ints:
        points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
        nodes = self._node_of.take(points, mode="clip")
        if not nodes.all():
            new = where(np.bincount(points[nodes == 0]) > 0).tolist()
            self._node_of = np.append(self._node_of, np.zeros(max(0, new[-1] + 2 - len(self._node_of)), np.intp))
            for point in new:
                self._node_of[point] = self._node(self.respelt.get(chr(point), chr(point)) or _DROPPED)
            self._catch_up()
            nodes = self._node_of.take(points)
        return nodes[nodes != self._node(_DROPPED)] if self._has(text, self.invisible) else nodes

    def _has(self, text: str, letters: str) -> bool:
        """A letter that has never been met needs no search."""
        last = len(self._node_of) - 1
        return any(self._node_of[min(ord(letter), last)] and letter in text for letter in letters)

    def _new_node(self, run: str) -> int:
        self._runs.append(run)
        return len(self._runs) - 1

    def _catch_up(self) -> None:
        if not (new := self._runs[len(self._codes) :]):
            return
        kinds = [self._kind(run[0]) | (_MAY_OPEN if run in self._beginnings else 0) for run in new]
        self._kinds = np.append(self._kinds, np.array(kinds, np.uint8))
        self._codes = np.append(self._codes, np.full(len(new), _UNCODED))

    def _coded(self, runs: Ints) -> Ints:
        """Only whole runs enter the alphabet. The ʰ of pʰ would be a sign, which every rule would have to look past."""
        self._catch_up()
        codes = self._codes.astype(self.alphabet.dtype).take(runs)
        if codes.min() != _UNCODED:
            return codes
        for run in where(marked(len(self._codes), runs) & (self._codes == _UNCODED)).tolist():
            self._codes[run] = self._code(self._runs[run])
        return self._codes.astype(self.alphabet.dtype).take(runs)

    def _kind(self, letter: str) -> int:
        if letter in self.declared:
            return self._vocalic(letter)
        if letter in "\n+" + self.brackets:
            return _APART
        if self.spelling and letter == _JOINER:
            return _TRAILS | _LEADS
        if self.spelling:
            return _TRAILS if _DEPENDENT.match(letter) or unicodedata.category(letter)[0] == "M" else 0
        if letter in " ." + STRESSES + TONE_LETTERS + SIGNS:
            return _APART | (_TONE_LETTER if letter in TONE_LETTERS else 0)
        if letter in TIES:
            return _TRAILS | _LEADS
        if letter in PREFIXES:
            return _TRAILS | _MAY_LEAD
        if unicodedata.category(letter)[0] == "M" or letter in DIACRITICS or letter in TWINS or letter == SANDHI:
            return _TRAILS | (_TONE_MARK if letter in TONE_MARKS else 0)
        return self._vocalic(letter)

    def _vocalic(self, letter: str) -> int:
        return _VOWEL if self.inventory.anatomy.is_vowel(self.inventory.key(letter)) else 0

    def _code(self, run: str) -> int:
        if run in self.brackets and run not in self.declared:
            return self.alphabet.divider(run)
        if self._kind(run[0]) & _APART and run[0] not in SIGNS and run not in self.multigraphs:
            signs = {"\n": ROW_EDGE, "+": MORPHEME, ".": SYLLABLE, " ": NOTHING}
            return signs[run] if run in signs else self.alphabet.mark(run)
        segment = unicodedata.normalize("NFC", run)
        doubt = self._doubt(segment) if len(segment) > 1 and self.inventory.phonetic and not self.multigraphs else None
        return self.alphabet.fault(doubt, segment) if doubt else self.alphabet.code(segment)

    def _doubt(self, token: str) -> WugsmithError | None:
        """A spaced word's `tʃ` is one segment and a rule's is two, so the rule would pass it by in silence."""
        letters = tuple(unicodedata.normalize("NFC", part) for part in chart.parts(self.inventory.phone(token).base))
        if len(letters) < 2:
            return None
        typed, sequence = "".join(letters), segments(*letters)
        for rule in self.rules:
            if rule.place and typed in rule.place.text and any(_holds(side, sequence) for side in rule.patterns()):
                cause = f"{named(typed)} is one segment here, but {len(letters)} in {rule.label}"
                return UnknownSymbol(
                    cause, hint=f"Add the line `segment {typed}`, or put spaces in the rule's {typed}.", symbol=typed
                )
        return None

    def _spaced(self, nodes: Ints, lines: Ints) -> Mask:
        """The words with a space between two segments."""
        if self.spelling:
            return np.zeros(len(lines) - 1, bool)
        space = nodes == self._node(" ")
        resumes = where(space[:-1] & ~space[1:]) + 1
        pauses = where(~space[:-1] & space[1:])
        inner = (nodes.take(pauses) != nodes[0]) & (nodes.take(resumes) != nodes[0])
        return marked(len(lines) - 1, lines.searchsorted(pauses[inner]) - 1)

    def _join_multigraphs(self, nodes: Ints, kinds: Ints, joins: Mask) -> None:
        """Join the letters of each declared segment: the leftmost first, and then the longest."""
        start = where(kinds & _MAY_OPEN > 0)
        start = start[~joins.take(start)]
        if not len(start):
            return
        start, end, run = self._declared_beginnings(nodes, kinds, start)
        rank = tabulate(lambda node: self.multigraphs.get(self._runs[node], _NO_SYMBOL), run)
        whole = where(rank != _NO_SYMBOL)
        order = whole.take((start * len(self.multigraphs) + rank).take(whole).argsort(kind="stable"))
        chosen = order.take(leftmost_longest(start.take(order), end.take(order)))
        start, end = start.take(chosen), end.take(chosen)
        joins[ranges(start + 1, end - start - 1)] = True

    def _declared_beginnings(self, nodes: Ints, kinds: Ints, start: Ints) -> Iterator[Ints]:
        """The starts, ends and nodes of the stretches that begin a declared segment. A tone mark may be passed over."""
        found = []
        end, run = start + 1, nodes.take(start)
        while len(start):
            longer = tabulate(self._continued, run, nodes.take(end))
            if len(toned := where(kinds.take(end) & _TONE_MARK > 0)):
                past = end.take(toned) + 1
                longer = np.append(longer, tabulate(self._continued_past_tone, run.take(toned), nodes.take(past)))
                start, end = np.append(start, start.take(toned)), np.append(end, past)
            going = where(longer > 0)
            start, end, run = start.take(going), end.take(going) + 1, longer.take(going)
            found.append((start, end, run))
        return map(np.concatenate, zip(*found, strict=True))

    def _continued(self, run: int, letter: int) -> int:
        """The node of the two together, if a declared segment begins so; otherwise 0."""
        return self._extended(run, letter) if self._runs[run] + self._runs[letter] in self._beginnings else 0

    def _continued_past_tone(self, run: int, letter: int) -> int:
        return 0 if self._runs[letter] in TONE_MARKS else self._continued(run, letter)

    def _run_codes(self, nodes: Ints, joins: Mask) -> Ints:
        """A code for each run. Every round takes each unfinished run one character down the trie."""
        later = where(joins)
        if len(later):
            heads = where(~joins.take(later - 1))
            at = later.take(heads)
            run = at - 1 - heads
            runs = nodes.take(where(~joins))
            for _ in range(_LONGEST_SEGMENT):
                runs[run] = tabulate(self._extended, runs.take(run), nodes.take(at))
                more = joins.take(at + 1)
                run, at = run[more], at[more] + 1
                if not len(at):
                    break
            runs[run] = self._node(_OVERLONG)
            nodes = runs
        return self._coded(nodes)

    def _extended(self, run: int, letter: int) -> int:
        return self._node(self._runs[run] + self._runs[letter])


def _past_diacritics(kinds: Ints, at: Ints, step: int) -> Ints:
    """The nearest character to each, in one direction, that is no diacritic."""
    at = at + step
    going = np.arange(len(at))
    while len(going := going[kinds.take(at.take(going)) & _TRAILS > 0]):
        at[going] += step
    return at


def _holds(pattern: Pattern, sequence: Pattern) -> bool:
    elements = tuple(walk(pattern))
    return any(elements[start : start + len(sequence)] == sequence for start in range(len(elements)))
