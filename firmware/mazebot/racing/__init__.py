"""Runs through a known maze, and smooth corners. A search of the mat imports none of it."""
