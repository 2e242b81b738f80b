"""The sandbox's end of the talk with `mazebot mark`: a line of JSON each way, in turn."""

import json
import os
import sys
from collections.abc import Callable
from typing import Any

from mazebot_tools.classroom.out_of_reach import disable_answers
from mazebot_tools.classroom.performing import perform


def serve(exchange: Callable[[str], str]) -> None:
    """`exchange` sends a line, and waits for the answer."""

    def ask(**message: Any) -> Any:
        return json.loads(exchange(json.dumps(message)))

    job = ask(ready=True)
    disable_answers(job)
    while True:
        job = ask(evidence=perform(job, lambda way: ask(go=way)))


def _serve_on_pipes() -> None:
    """With no sandbox. A program that reads or writes the usual streams must not get these."""
    asked, told = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    for stream in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)

    def exchange(line: str) -> str:
        print(line, file=told, flush=True)
        return asked.readline() or sys.exit()

    serve(exchange)


if __name__ == "__main__":
    _serve_on_pipes()
