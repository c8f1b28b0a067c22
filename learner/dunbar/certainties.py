"""Which beliefs about rules are certain, as the bits of one integer, so that a trial can be skipped at a glance."""

from wugsmith.learner.dunbar.beliefs import Belief

UNSETTLED = 1  # a flag that is always among the doubts: a trial that relies on it is never skipped
_ALL_FLAGS = -1


class Certainties:
    """A watched belief has two flags, one for being surely true and one for being surely false."""

    __slots__ = ("_next_flag", "doubts")

    def __init__(self) -> None:
        self.doubts = _ALL_FLAGS  # the flags of all that is not certain
        self._next_flag = UNSETTLED << 1

    def watch(self, belief: Belief) -> None:
        belief.true_flag, belief.false_flag = self._next_flag, self._next_flag << 1
        self._next_flag <<= 2
        self.update(belief)

    def update(self, belief: Belief) -> None:
        """Take note of a belief's present value."""
        self.doubts |= belief.true_flag | belief.false_flag
        if belief.value == 1:
            self.doubts ^= belief.true_flag
        elif belief.value == 0:
            self.doubts ^= belief.false_flag
