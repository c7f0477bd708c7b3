"""Python's built-in types and functions, for compiled code. Python itself never runs these files.

Here a value that is annotated or first bound as an `int` is a machine word: it wraps, divides
towards zero, and is often the address of a row. A value annotated `Any` is a user's, and means
what it means in Python. Where Python would raise an error, or in any doubt, `fail` is called.

A generator here starts as Python's built-in ones do: the statements before the first that yields
run when it is made. machine.py has two more annotations, `Items` and `Pure`.
"""
