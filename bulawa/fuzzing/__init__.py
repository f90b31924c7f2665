"""Plays many random games to find faults in rules, and the rules that never take effect."""
