"""Any game in a terminal, drawn and told from its declarations alone.

match.py keeps the game, the bots and each seat's story, and sitting.py talks to the people at the
keyboard. The rest turn what one eye sees into text: the table, the board, the menu and the answers.
"""
