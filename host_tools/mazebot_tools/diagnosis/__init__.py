"""The board records and the PC thinks: what `mazebot explain` and `mazebot doctor` share.

A log becomes a `recording`, and that a `course`. Filters follow it under all the `hypotheses` at
once (`tracking`), the likeliest are fitted whole (`smoothing`), and `weighing` chooses.

Only this package imports NumPy and SciPy, so import it inside the command that needs it.
"""
