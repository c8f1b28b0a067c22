"""The usual name of a phonological process, from what its rule does to the data and from the rule's context."""

from collections import Counter
from collections.abc import Iterable, Sequence

from wugsmith.engine.derivation import Engine
from wugsmith.engine.grammar import Rule
from wugsmith.engine.patterns import PLUS, Boundary, Copy, Matrix, Value, Variable, walk
from wugsmith.engine.sounds.features import long_name
from wugsmith.engine.sounds.inventory import Inventory
from wugsmith.learner.common.corpus import Word
from wugsmith.learner.common.names import change_name, letters
from wugsmith.learner.common.shift_names import manner, shift_name
from wugsmith.learner.common.sides import Side, contexts, reaches_far
from wugsmith.learner.common.sound_changes import NOTHING, SoundChange, sound_changes

HARMONY = "harmony"  # how the name of every harmony ends
_MOST_WORDS = 200  # that a name is worked out from
_FINAL = {"devoicing", "deaspiration", "shortening", "lengthening", "raising", "lowering", "depalatalization"}
_INTERVOCALIC = {"voicing", "spirantization"}
_POST_NASAL = {"voicing", "hardening"}
_HARMONIES = {
    "back": "backness",
    "front": "backness",
    "round": "rounding",
    "high": "height",
    "low": "height",
    "tense": "atr",
    "nasal": "nasal",
}
_ASSIMILATIONS = {"voice": "voicing", "place": "place", "laryngeal": "laryngeal", "nasal": "nasal"}
_DISSIMILATING = ("lateral", "continuant", "spread-glottis", "voice", "labial")


def named(engine: Engine, rule: Rule, seen: Iterable[tuple[Word, Word]], accent_is_stress: bool = False) -> str:
    """`seen` has words as they were before and after the rule. Two rules may get one name: see `names.Names`.

    Many tables write stress with an acute, which the engine reads as a tone. `accent_is_stress` says so.
    """
    words = list(dict.fromkeys((word, result) for word, result in seen if word != result))[:_MOST_WORDS]
    changes = [change for word, result in words for change in _first_pass(rule, sound_changes(word, result))]
    if not changes:
        return "rule"
    if len(rule.target) > 1 and all(sorted(word) == sorted(result) for word, result in words):
        return "metathesis"
    return _Process(engine.inventory, rule, changes, accent_is_stress).name() or _by_letters(changes)


def _first_pass(rule: Rule, changes: list[SoundChange]) -> list[SoundChange]:
    """Of a rule that feeds itself, only the first change has its trigger in the input."""
    if not rule.repeat and rule.sites == "all":
        return changes
    return changes[:1] if contexts(rule, Side.LEFT) else changes[-1:]


def _by_letters(changes: Sequence[SoundChange]) -> str:
    (old, new), _ = Counter((change.old, change.new) for change in changes).most_common(1)[0]
    return change_name(letters(old), letters(new))


class _Process:
    """A rule with the changes that it made. Each method gives a name, or the empty text if it knows none."""

    def __init__(
        self, inventory: Inventory, rule: Rule, changes: Sequence[SoundChange], accent_is_stress: bool
    ) -> None:
        self.inventory, self.rule, self.changes = inventory, rule, changes
        self.accent_is_stress = accent_is_stress
        self.sides = [side for side in Side if contexts(rule, side)]

    def name(self) -> str:
        if all(not change.old for change in self.changes):
            return self._insertion()
        if all(not change.new for change in self.changes):
            return self._deletion()
        if not all(change.old and change.new for change in self.changes):
            return "coalescence" if len(self.rule.target) > 1 else ""
        if self.inventory.name == "letters":
            return ""
        return self._prosody() or self._harmony() or self._assimilation() or self._in_context(self._replacement())

    # Segments and neighbours

    def _has(self, segment: str, feature: str) -> bool:
        return segment != NOTHING and self.inventory.value(segment, feature) == PLUS

    def _is_vowel(self, segment: str) -> bool:
        return segment != NOTHING and self.inventory.is_vowel(segment)

    def _is_consonant(self, segment: str) -> bool:
        return segment != NOTHING and not self.inventory.is_vowel(segment)

    def _trigger(self, change: SoundChange, side: Side) -> str:
        """The neighbour; or the nearest vowel, if the rule looks further."""
        outwards = change.left[::-1] if side is Side.LEFT else change.right
        seen = filter(self._is_vowel, outwards) if reaches_far(self.rule, side) else iter(outwards)
        return next(seen, NOTHING)

    def _alters(self, change: SoundChange, feature: str) -> bool:
        return self._has(change.old, feature) != self._has(change.new, feature)

    def _spreads(self, feature: str, side: Side) -> bool:
        """Whether the feature changes, and always to the value of the trigger."""
        altered = [change for change in self.changes if self._alters(change, feature)]
        triggers = [(change.new, self._trigger(change, side)) for change in altered]
        agree = (trigger and self._has(trigger, feature) == self._has(new, feature) for new, trigger in triggers)
        return bool(altered) and all(agree)

    def _variables(self) -> list[Variable]:
        matrices = (element for element in walk(self.rule.change) if isinstance(element, Matrix))
        return [term for matrix in matrices for term in matrix.terms if isinstance(term, Variable)]

    def _copies(self) -> bool:
        return any(isinstance(element, Copy) for element in self.rule.change)

    def _is_final(self) -> bool:
        return Side.RIGHT in self.sides and all(not change.right for change in self.changes)

    # Insertion and deletion

    def _insertion(self) -> str:
        changes = self.changes
        if all(self._is_vowel(change.new) for change in changes):
            return "prothesis" if all(not change.left for change in changes) else "epenthesis"
        if all(change.new in (change.before, change.after) for change in changes):
            return "gemination"
        if all(manner(self.inventory, change.new) == "glide" for change in changes):
            return "glide-insertion"
        return self._of_one_segment("insertion") or "consonant-insertion"

    def _deletion(self) -> str:
        changes = self.changes
        if all(self._is_vowel(change.old) for change in changes):
            return self._vowel_deletion()
        if all(change.old in (change.before, change.after) for change in changes):
            return "degemination"
        if all(self._is_consonant(change.before) or self._is_consonant(change.after) for change in changes):
            return self._of_one_segment("deletion") or "cluster-simplification"
        kinds = {manner(self.inventory, change.old) for change in changes}
        name = self._of_one_segment("deletion") or f"{kinds.pop() if len(kinds) == 1 else 'consonant'}-deletion"
        return f"final-{name}" if self._is_final() else name

    def _vowel_deletion(self) -> str:
        if all(not change.right for change in self.changes) and self._names_edge():
            return "apocope"
        if all(self._is_vowel(change.before) or self._is_vowel(change.after) for change in self.changes):
            return "vowel-deletion"
        if all(self._is_consonant(change.before) and self._is_consonant(change.after) for change in self.changes):
            return "syncope"
        return "vowel-deletion"

    def _names_edge(self) -> bool:
        return any(Boundary.WORD in walk(pattern) for pattern in contexts(self.rule, Side.RIGHT))

    def _of_one_segment(self, process: str) -> str:
        """`t-deletion`, if no other segment takes part."""
        first, *others = {letters(change.old or change.new) for change in self.changes}
        return f"{first}-{process}" if first and not others else ""

    # Stress and tone

    def _prosody(self) -> str:
        pairs = [(self.inventory.identity(one.old), self.inventory.identity(one.new)) for one in self.changes]
        if any(old.key != new.key for old, new in pairs):
            return ""
        if self.accent_is_stress or all(old.pitch == new.pitch for old, new in pairs):
            stressed = [self._is_stressed(change.new) for change in self.changes]
            if all(stressed):
                return "stress"
            return "stress-shift" if any(stressed) else "destressing"
        if not any(new.pitch for _, new in pairs):
            return "tone-deletion"
        if not all(new.pitch for _, new in pairs):
            return "tone-shift"
        if any(self._spreads_tone(side) for side in self.sides):
            return "tone-spreading"
        return "tone-sandhi" if any(old.pitch for old, _ in pairs) else "tone-assignment"

    def _is_stressed(self, segment: str) -> bool:
        _, stress, pitch = self.inventory.identity(segment)
        return bool(stress or (self.accent_is_stress and pitch))

    def _spreads_tone(self, side: Side) -> bool:
        def pitch(segment: str) -> int | None:
            return self.inventory.identity(segment).pitch if segment else None

        return all(pitch(self._trigger(change, side)) == pitch(change.new) for change in self.changes)

    # Agreement

    def _harmony(self) -> str:
        far = [side for side in self.sides if reaches_far(self.rule, side)]
        if self._reduces() and not self._variables():
            return ""
        if not far or not all(self._is_vowel(one.old) and self._is_vowel(one.new) for one in self.changes):
            return ""
        if self._copies():
            return f"vowel-{HARMONY}"
        stated = [long_name(variable.feature) for variable in self._variables() if not variable.opposite]
        spread = [feature for feature in _HARMONIES if any(self._spreads(feature, side) for side in far)]
        kinds = {_HARMONIES.get(feature, "vowel") for feature in stated or spread}
        if not stated and "rounding" in kinds and all(self._alters(change, "round") for change in self.changes):
            return f"rounding-{HARMONY}"
        if not kinds:
            return ""
        return f"{kinds.pop() if len(kinds) == 1 else 'vowel'}-{HARMONY}"

    def _assimilation(self) -> str:
        if self._copies():
            return "total-assimilation"
        variables = self._variables()
        if any(variable.opposite for variable in variables):
            return "dissimilation"
        if variables:
            kind = _ASSIMILATIONS.get(long_name(variables[0].feature))
            return f"{kind}-assimilation" if kind else "assimilation"
        for side in self.sides:
            if name := self._assimilation_to(side):
                return name
        return ""

    def _assimilation_to(self, side: Side) -> str:
        """For a rule without variables."""
        triggered = [(change, self._trigger(change, side)) for change in self.changes]
        if not all(self._is_consonant(change.new) and self._is_consonant(trigger) for change, trigger in triggered):
            return ""
        by_obstruents = not any(self._has(trigger, "sonorant") for _, trigger in triggered)
        if by_obstruents and self._spreads("voice", side) and self._replacement() in ("voicing", "devoicing", ""):
            return "voicing-assimilation"
        if self._replacement() in _POST_NASAL:
            return ""
        place = self._place
        if all(place(change.old) != place(change.new) == place(trigger) for change, trigger in triggered):
            return "place-assimilation"
        if all(change.new == trigger for change, trigger in triggered) and self._replacement() != "nasalization":
            return "total-assimilation"
        return ""

    def _place(self, segment: str) -> object:
        return self.inventory.setting(segment, "place") if self.inventory.phonetic else None

    # Other changes

    def _replacement(self) -> str:
        """The name that most kinds of change have."""
        pairs = dict.fromkeys((change.old, change.new) for change in self.changes)
        name, count = Counter(shift_name(self.inventory, old, new) for old, new in pairs).most_common(1)[0]
        return name if 2 * count > len(pairs) else ""

    def _in_context(self, name: str) -> str:
        changes = self.changes
        if name in _FINAL and self._is_final():
            return f"final-{name}"
        if name == "devoicing" and self._names_edge() and not any(self._is_vowel(one.after) for one in changes):
            return f"coda-{name}"
        between_vowels = all(self._is_vowel(change.before) and self._is_vowel(change.after) for change in changes)
        if name in _INTERVOCALIC and len(self.sides) == len(Side) and between_vowels:
            return f"intervocalic-{name}"
        if name in _POST_NASAL and Side.LEFT in self.sides and all(self._has(one.before, "nasal") for one in changes):
            return f"post-nasal-{name}"
        if self._dissimilates():
            return "dissimilation"
        return "reduction" if name in ("raising", "lowering", "") and self._reduces() else name

    def _dissimilates(self) -> bool:
        """Whether a consonant loses a feature that a distant one has, which the rule looks for."""
        for side in (side for side in self.sides if reaches_far(self.rule, side)):
            for feature in _DISSIMILATING:
                if all(self._loses_to_another(change, feature, side) for change in self.changes):
                    return True
        return False

    def _loses_to_another(self, change: SoundChange, feature: str, side: Side) -> bool:
        if not self._is_consonant(change.old) or not self._has(change.old, feature) or self._has(change.new, feature):
            return False
        others = [one for one in (change.left if side is Side.LEFT else change.right) if self._has(one, feature)]
        sought = [element for pattern in contexts(self.rule, side) for element in pattern]
        matches = self.inventory.matches
        selective = [element for element in sought if matches(element, change.old) and not matches(element, change.new)]
        return any(matches(element, other) for element in selective for other in others)

    def _reduces(self) -> bool:
        """Whether the rule speaks of stress, and changes only vowels that have none."""
        elements = [element for pattern in self.rule.patterns() for element in walk(pattern)]
        terms = (term for element in elements if isinstance(element, Matrix) for term in element.terms)
        features = ("stress", "primary", "tone") if self.accent_is_stress else ("stress", "primary")
        speaks = any(isinstance(term, Value) and term.feature in features for term in terms)
        segments = [segment for change in self.changes for segment in (change.old, change.new)]
        return speaks and all(self._is_vowel(segment) and not self._is_stressed(segment) for segment in segments)
