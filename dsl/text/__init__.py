"""Reading card text.

In: linked files. Out: the same files, in which each card with a text and no script has the
statements that its text stands for, and a `meaning` in each language; and diagnostics.

phrasebook.py gathers a game's phrases. parser.py and chart.py find every Reading of a text, in one
standard form. pronouns.py ties its pronouns, expansion.py makes it statements, and rendering.py
says it again. reader.py runs these for one text, and cards.py for a game. A fault in a text is one
of misreadings.py, and advice.py finds what would mend it.
"""
