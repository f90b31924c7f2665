"""`cards print`. See docs/printing.md.

A game's `print` blocks (layout) say what each card shows (faces). The chosen cards (decks) go to
the Typst template as JSON, never as markup, in a folder that holds only them and copies of their
pictures (pictures, typesetting).
"""
