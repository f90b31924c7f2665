"""Parsing.

In: a Source. Out: an ast.File and syntax diagnostics. It never raises: a line that cannot be read
is reported and left out, with the lines under it, and the rest of the file is still parsed.
"""
