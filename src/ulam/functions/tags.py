"""A value in compiled code is a tag and a word: a number itself, or the address of a row."""

FAILED = 0  # No value: plain Python must take this deal.
NONE, FLOAT, BOOL, INT = range(1, 5)
STR, TUPLE, LIST, DEQUE, RANGE, RECORD = range(5, 11)  # Rows of values. A string's are its codes.
SET, DICT, COUNTER, DEFAULTS, ITERATOR = range(11, 16)  # Rows of parts: see runtime/mappings.py.
CARD, RANK, SUIT, RED = range(16, 20)  # Of the card at a place in the deck, not yet looked at.
