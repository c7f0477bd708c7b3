"""Everyday Python to machine code, through the LLVM that Numba brings.

Values carry their type as they do in Python, so nothing needs to be inferred, and LLVM drops the
tests that it can decide. Generators and closures are unfolded where they are used. Whatever goes
wrong at run time, from an index out of range to a number beyond 64 bits, fails that one deal, and
plain Python plays it. The built-in functions are in ../runtime, and are compiled the same way.
"""
