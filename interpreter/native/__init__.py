"""The second back end: the same Program as plain C, built once and loaded with ctypes.

emit.py and tables.py print the game, runtime/ holds the hand-written C, compiler.py builds and
caches the two together, and engine.py calls the result. It mirrors the interpreter, which is the
reference: the same seed and moves give the same legal moves, states, results and faults.
"""
