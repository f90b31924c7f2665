"""`cards export`: the cards as a sheet or as a rule file.

The cards are listed (listing), written in one form (as_sheet, as_rules), and then read back from
what was written, so that whatever did not survive can be reported (export).
"""
