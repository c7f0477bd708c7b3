"""A value in compiled code is a tag and a word: a number itself, or the address of a row."""

FAILED = 0  # No value: plain Python must take this deal.
NONE, FLOAT, BOOL, INT = range(1, 5)
STR = 5  # A row of character codes.
TUPLE, RECORD, LIST, DEQUE, RANGE = range(6, 11)  # A record is a named tuple.
DICT, COUNTER, DEFAULTDICT, SET, FROZENSET = range(11, 16)  # A row of keys.
DICT_KEYS, DICT_VALUES, DICT_ITEMS = range(16, 19)  # Views. The word is their dictionary's.
ITERATOR = 19  # A row of its latest item and of what it walks.
CARD, RANK, SUIT, RED = range(20, 24)  # Of a card not yet looked at. The word is its place.

# A row's header. Its words and its tags, a byte each, lie in two arrays.
LENGTH, ROOM, WORDS, TAGS = range(4)
EXTRA = 4  # A record's row of names, an iterator's place, or a dictionary's row of values.
INDEX, MASK = 5, 6  # The hash table of a dictionary or a set.
DEFAULT = 7  # Of a defaultdict, a row with its default.
HAS_ORDER = 7  # Of a set, whether it has only had items added, one by one.
CHANGES = 8  # This grows with each change that Python forbids during a loop.
HEADER = 9
FROZEN = -1  # The room of a row that must not change, such as one that outlives the deal.

# Why a deal went to plain Python.
OTHER, TOO_LARGE, CHANGES_FROZEN, NO_ROOM, SET_ORDER = range(5)
