"""A value in compiled code is a tag and a word: a number itself, or the address of a row."""

FAILED = 0  # No value: plain Python must take this deal.
NONE, FLOAT, BOOL, INT = range(1, 5)
STR = 5  # A row of character codes.
TUPLE, RECORD, LIST, DEQUE, VIEW = range(6, 11)  # A view is a range, or a dictionary's values.
DICT, COUNTER, DEFAULTS, SET = range(11, 15)  # A row of keys.
ITERATOR = 15  # A row that holds what it walks.
CARD, RANK, SUIT, RED = range(16, 20)  # Of a card not yet looked at. The word is its place.

# A row's header. Its words and its tags, a byte each, lie in two arrays.
LENGTH, ROOM, WORDS, TAGS = range(4)
EXTRA = 4  # A record's row of names, an iterator's place, or a dictionary's row of values.
INDEX, MASK, DEFAULT = range(5, 8)  # A dictionary's hash table, and a row with its default.
HEADER = 8
FROZEN = -1  # The room of a row that outlives the deal, and so must not change.

# Why a deal went to plain Python.
OTHER, TOO_LARGE, CHANGES_GLOBAL, NO_ROOM = range(4)
