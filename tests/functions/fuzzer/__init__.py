"""A differential fuzzer: compiled code against the interpreter.

`grammar` writes small functions from every construct that compiles. Many are compiled at once, and
a program calls a few of them in a row on values that they share, so it costs no compiling.
`paths` compares a program in each way that ulam runs compiled code.
"""
