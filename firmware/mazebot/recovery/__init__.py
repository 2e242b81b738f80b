"""Finding its place again, after a crash, a shove or being lifted."""
