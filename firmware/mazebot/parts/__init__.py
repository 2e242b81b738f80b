"""The parts that only some robots have. `mazebot.assembly` chooses among them."""
