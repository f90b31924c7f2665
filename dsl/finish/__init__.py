"""Passes from Code to Code.

budget.py and blocks.py finish the Program: every loop is bounded, and every procedure that can be
suspended is cut into blocks. optimise.py readies that for a back end, without changing what it
does, its frames or its faults.
"""
