"""Every number that the learner is tuned by.

Unless a comment names another origin, a value was set by trial on the development sets of docs/learning.md.
A weight "in stems" is worth as much as that many stems put right; one "in rules", that many rules.
"""

# Round numbers for plain words, used in many steps. They were not tuned.
ALL_BUT_A_FEW = 0.95
NEARLY_ALL = 0.85
MOSTLY = 0.8
SLIGHT = 0.025
NEGLIGIBLE = 0.002
MANY_SEGMENTS = 3  # different ones, so that no list of them is a better account
WELL_FILLED_CELL = 20  # words

# Spelling
MANY_BASES = 8  # letters that one sign sits on, before it is a segment of its own
MOST_LETTERS = 500  # in a script that has vowels; the largest syllabaries have fewer
FEWEST_VOWELS = 3  # as in the smallest common vowel systems
BESIDE_VOWELS_AT_FIRST, BESIDE_VOWELS = 0.5, 0.3  # the most of a vowel's neighbours that may be vowels
GLIDE_SHARE, LEAST_FOR_GLIDE = 0.7, 50  # the share of a glide's neighbours that are vowels, of at least so many

# Citation endings
CONSONANT_WORTH, VOWEL_WORTH = 1.2, 0.5  # of a kept segment, in aligning a stem with its form
MISMATCH_PENALTY, INSERTION_PENALTY = 0.8, 2.1
LONGEST_ENDING = 6  # segments
FEWEST_IN_CLASS = 3  # stems
ENDING_SHARE, LONE_ENDING_SHARE = 0.003, 0.03  # of the stems, for a class: in a paradigm, and with one cell
MOST_HAVE_ENDINGS = 0.3  # of a part of speech, or else none has
OFTEN_LOST, SOMETIMES_LOST = 0.5, 0.2  # of the forms that lack an ending, and that lack a theme vowel
ONE_REPLACEMENT = 0.75  # if one letter takes so many of an ending's places, it only alternates
THEMES_SHOWN = 0.45  # if so many stems show a theme vowel, the other vowels there are themes too
CLASS_LIKENESS = 0.25  # the chance of a shared affix, for two endings to get a common tag
LOSING_WEIGHT, KEEPING_WEIGHT = 2.0, 9.0  # in an ending's scope, of a cell that loses it and of one that keeps it
SHARED_LEXEMES = 0.2  # of two sets of cells that are one part of speech
LONGEST_TELLING_END = 3  # segments, by which the tags of a novel stem are guessed
SHORTEST_PARTICLE = 2  # segments

# Cutting forms into root and affixes. Costs are in nats.
ROUNDS, ROUNDS_OF_FIXED_COSTS = 4, 2
AFFIX_SEGMENT_COST, UNKNOWN_AFFIX_SEGMENT_COST = 0.9, 2.0  # in the first round, and in an affix that no other word has
AFFIX_WEIGHT = 1.5  # of an affix's cost, beside the edits'
CHANGED_ROOT_WEIGHT = 0.3  # of a word as evidence for its affixes
DELETION_COST, INSERTION_COST = 4.0, 3.8
FIRST_INSERTION_DISCOUNT = 0.6  # so that infixes are found in the first round
REPLACEMENT_COSTS = (3.0, 4.0, 5.0, 8.0)  # by another accent, another vowel, another consonant, anything else
PRIOR_WEIGHT = 5.0  # words
MOST_LETTERS_TALLIED = 150  # bounds the cost tables
LONGEST_INFIX_SHIFT = 4  # segments
ONSET = 3  # the segments of an affix by which it is compared with others
CLEAR_EVIDENCE = 2.0  # that the affix decides a change of the root
RARE_CHANGE = 0.08  # of the words, with one cell: such a change makes a class

# Harmony and allomorphs
HARMONY_REACH = 4  # segments into an affix
LEFT_UNEXPLAINED = 0.3  # of an alternation, by its tier
CHANCE_MARGIN = 4  # words explained for each error and each trigger, in consonant harmony
DISHARMONY_WEIGHT = 4  # harmonic words that one disharmonic word outweighs
FORETOLD = 0.7  # of an allomorph's words, by the root's nearest letter
RARE_ALLOMORPH = 0.1  # of a cell's words
MANY_NEIGHBOURS = 6  # letters; an affix found beside so many is not conditioned by them

# Morphs and slots. Prices are in rules.
MOST_TAGS_IN_MORPH = 4
TAGS_BY_ROUND = (1, 2, MOST_TAGS_IN_MORPH, MOST_TAGS_IN_MORPH)  # the simplest meanings are sought first
MOST_MEANINGS, MOST_ENDS, SAMPLED_AFFIXES = 3000, 40, 40  # these bound the time
NEGATED_SHARE = 0.1  # of the words must have a tag, for its absence to be a meaning
KIND_WEIGHT = 0.5  # n words with the same tags count as n to this power
HOPES = (0.3, 0.1, 0.0)  # by pass: how far a morph is priced by the uses that it could have
SHARE_HOPE = 0.9  # the same, for its regularity
MORPH_PRICE, TAG_PRICE, IRREGULARITY_PRICE = 0.01, 0.1, 0.5
LEFTOVER_PRICE, LEFTOVER_SEGMENT_PRICE = 0.3, 0.05
SLOT_ROUNDS = 2
RARE_MORPH = 0.002  # of the words; it is placed last
NEAR_CELL = 2  # tags that differ, in a cell that may stand for another
NEW_SLOT_PRICE, EMPTY_SLOT_PRICE = 2.6, 1.2
HOMOPHONE_PRICE, RARE_PLACE_PRICE, STRAY_PRICE = 0.5, 0.6, 0.5

# Scopes. Costs are in stems.
MOST_TAGS = 8  # in one alternative
TAG_COST, GIVEN_TAG_COST, NEGATION_COST = 0.05, 0.15, 0.05  # a cell's tag is plainer than a class's
TERM_COST, CONTEXT_TERM_COST = 0.6, 1.1  # of a further alternative, in a rule without a context and with one
REUSE_COST = 1.0  # of a scope that another rule has
BAD_KIND_WEIGHT = 3  # of the misses in a cell that loses on balance
CERTAIN = 100.0  # a weight that no cost outweighs
DOUBT = 1.0  # misses added to every count, as in Laplace's rule of succession

# Default affixes
AFFIX_A_WORD = 0.0004  # of the words, for a default to get a rule
CELL_PRIOR = 0.9  # words that a class borrows from its whole cell
USUAL_WEIGHT = 2  # of a word whose affixes are all the usual ones
OUTRANKED_WEIGHT = 0.1  # of a cell that a rule above has taken
NULL_RARITY = 1.5  # how much commoner an overt affix must be, for the null one to get the rule

# Contexts. Costs are in bits: a letter is one of about 16, a feature value one of about 8.
SEGMENT_COST, MEMBER_COST, SHAPE_COST, FEATURE_COST = 4.0, 5.0, 2.0, 3.0
SKIP_COST, BLANK_COST, FAR_COST = 1.5, 3.0, 4.0  # of `C0`, of `.`, and of `...`
BITS_A_TAG = 3.0
STEMS_A_BIT = 0.06
ENOUGH_DATA, LEAST_PRICE = 7, 0.7  # with under 2⁷ words a cell a bit is cheaper, down to this share
MOST_CONDITIONS, CONDITIONS_TRIED, SAMPLED_SITES, MOST_LETTERS_LISTED = 10, 8, 800, 60  # these bound the time
MARGIN = 0.5  # standard deviations of the misses
IDLE_CELL, IDLE_MISSES = 0.15, 0.6  # a cell with so little of its share of a block's changes counts so many misses

# Compounds
KINSHIP = 0.5  # n words with one head count as n to this power
SHORTEST_HEAD, SHORTEST_KINSHIP = 4, 4  # segments
MOST_COMPOUNDS, COMPOUNDS_SHARE = 40, 0.015  # an ending that more stems have is an affix
LEAST_HEADS, HEADS_A_WORD = 3, 0.001  # stems that a list of heads must foresee, and more for each lexeme
LIST_ADVANTAGE = 5  # stems by which a list of beginnings must beat a context

# Productive rules. Worths are in stems.
PASSES, ATTEMPTS = 2, 2
LEAST_WORTH, WORTH_A_WORD = 0.6, 0.00015  # of a rule, and more for each training word
LONE_CELL_ALLOWANCE = 1.5  # with one cell a rule must be worth the log of the words, less this
FOLDS, CLEAR_GAIN = 3, 2  # of the test on other lemmas, which stops once it has gained so much
BEYOND_DOUBT, MANY_LEMMAS = 6, 5  # a rule of so many times the least worth, on so many lemmas, needs no such test
LEAST_TO_JOIN = 0.9  # for a change to join another's rule
MOST_CHANGES, LONGEST_JOINED = 8, 3  # in one rule; and the segments of each
MOST_FEATURES_CHANGED = 3  # in one process
MOST_EXCEPTIONS, LEAST_EXCEPTION = 3, 2.0  # contexts after `//`, and the worth of each
RIVAL_WEIGHT = 0.5  # of a site that wants another change
PHONOLOGY_PREFERENCE = 0.9  # of a rule's worth that it must keep without tags, to lose them
MINOR_CLASS, CLASS_FORETOLD = 0.2, 0.9  # a class of so few words is marked, unless shape foretells it so well

# Marked rules
LEAST_MARKED = 1.4  # stems; fewer are listed
MARKED_A_WORD, MARKED_A_WORD_ALONE = 0.00027, 0.0005  # more for each word: in a paradigm, and with one cell
MARKED_PRICE = 0.1  # of a bit, where a context only finds the site
LIKENESS_PRICE = 2.0  # of a bit, where it only describes the stems
MISS_WEIGHT, UNSEEN_WEIGHT = 3.0, 1.0  # in a scope: of a word that would be spoilt, and of a cell with no hit
NEW_SCOPE_CHANCE, UNEXPLAINED_COST = 0.3, 2.0  # for each tag of a new scope; and nats for a hit outside it
SHARING_SLACK, NARROWNESS = 0.5, 0.1  # stems that a rule may lose by a shared scope; and the bias to narrow ones
STRONG_SHARE, STRONG_WORDS = 0.6, 0.003  # to give a tag: of a rule's words with unusual affixes, and of all words
MARK_OVERLAP = 0.6  # of two rules' stems, to share a mark
LEAST_VOTE, DISSENT_WEIGHT = 0.2, 0.7  # for guessing one mark from others

# Starting from the user's grammar. These bound the time.
MOST_MARKS, BEAM = 4, 4  # marks added to one stem; and how many partial answers are followed up
AFFIXES_TRIED = 6  # in each cell, to find what underlies a form

# Writing. These follow from what is easy to read.
LONGEST_LINE = 120  # characters
LONGEST_NAME = 14  # characters, in the name of a change or a scope
LONGEST_COMPANY = 4  # characters of the affixes that name a strong class
SHARED_SCOPE, LONG_SCOPE = 4, 30  # a scope of so many rules and so many characters gets a name
SHORT_LIST = 4  # members; a longer set may become a class
MOST_FEATURES = 3  # in a matrix; a list is plainer than more
MOST_POLISHED = 100  # rules; a longer grammar would take too long to try again for each
