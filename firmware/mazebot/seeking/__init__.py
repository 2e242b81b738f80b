"""Solving a maze of unknown size: finding the way out of it, or a mark on its floor."""
