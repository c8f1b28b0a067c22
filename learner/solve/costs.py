"""Description length. The unit is one feature in a rule; all values are hand-set on the development problems."""

# A rule, and its change.
RULE = 2.5
FEATURE = 1.0
MAJOR_CHANGE = 0.6  # more, for a change of major class, which takes other features with it
AGREEMENT = 1.4  # for each variable, which states a change and its context at once
COPY = 2.0  # of a whole neighbour
LITERAL_CHANGE = 1.0  # and the distance between the two segments, so that small changes are the cheaper
DELETION = 1.0
INSERTION = 2.5  # of a vowel, a glide or a glottal
ODD_INSERTION = 4.5  # of any other consonant
METATHESIS = 2.0
ITERATION = 0.3
UNCONDITIONED = 3.0  # a rule with no context: absolute neutralisation
USUAL_TARGET = -0.7  # for a target of nasals if the change is of place, and of obstruents if it is of voice
LENITION = -0.7  # for a vowel beside a consonant that grows more like one
ASSIMILATION = -0.6  # for a context that has the value which the change gives
ELABORATE = 9.0  # a rule that costs more needs more than one paradigm to speak for it

# A class in a rule.
MAJOR_CLASS = 0.5  # C or V
MINOR_FEATURE = 1.3  # one that answer keys seldom need
VOCALIC = 0.5  # more, for a feature of vowels on consonants
LITERAL = 1.5
EDGE = 0.6
CODA = 0.9  # {C, #}
ANY_TARGET = 1.2
NARROWNESS = 0.05  # times the share of segments left out: of two classes that fit, the wider wins

# A place in a rule's context, over and above its class.
CONDITION = 0.3  # any, but for the target
SECOND_NEIGHBOUR = 0.3
ANY_NEIGHBOUR = 1.2  # the `[]` between the target and a second neighbour
NEAREST_VOWEL = 0.5
SECOND_VOWEL = 1.2
BOUNDARY = 1.5
DISTANT_BOUNDARY = 2.3
IDENTITY = 1.0  # a geminate
LIKENESS = 2.0  # a variable that two segments share
PENULT = 2.0
DISTANT_TRIGGER = 2.0

# The lexicon, and what the rules leave wrong.
SEGMENT = 1.0
PHONEME = 0.6  # for each distinct segment that the lexicon uses, stress and tone aside
ACCENT_BIT = 0.3  # for each bit that it takes to say which morphemes have a stress or tone, and on which vowel
SECOND_ACCENT = 3.0  # in one morpheme, where no word has two
HIDDEN_AFFIX = 30.0  # one that seldom surfaces
UNFAITHFULNESS = 0.8  # for each segment by which a paradigm's forms differ from underlying ones, on average
ERROR = 6.0  # for each segment to be inserted or deleted; a substitution is a share of that
