"""Checking.

In: linked files and Settings. Out: a Program, and diagnostics. Names are resolved, types checked
and sugar removed in one walk; the golden rule's layers become plain code (see dispatch.py). A
Mistake abandons one statement or declaration, and what it would have named is never reported
as unknown. driver.py gives the order of the work.
"""
