"""`python -m mazebot_tools`, for a computer on which the `mazebot` command is not on PATH."""

from mazebot_tools.cli import main

if __name__ == "__main__":  # a worker process imports this too
    main()
