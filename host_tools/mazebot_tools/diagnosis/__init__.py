"""The board records and the PC thinks: what `mazebot explain` and `mazebot doctor` share.

Only this package imports NumPy and SciPy, so import it inside the command that needs it.
"""
