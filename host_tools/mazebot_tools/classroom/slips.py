"""Finds slips that Python accepts without a word. They are told only if the program then fails."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from mazebot import cells, lesson
from mazebot_tools.classroom.pupil import SOLVER, PupilProgram


class Slip(NamedTuple):
    line: int
    words: str


def find_slip(program: PupilProgram) -> Slip | None:
    return min((*_missing_brackets(program), *_misnamed_solver(program)), default=None)


def _missing_brackets(program: PupilProgram) -> Iterator[Slip]:
    nodes = list(ast.walk(program.tree))
    functions = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    functions |= {*(cells.__all__ if program.uses_cells else ())}
    functions |= {*(lesson.__all__ if program.uses_lesson else ())}
    for node in nodes:  # a name that is ever given a value may well be a variable
        if isinstance(node, ast.arg):
            functions.discard(node.arg)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            functions.discard(node.id)
    for node in nodes:
        for used in _values_used_by(node):
            if isinstance(used, ast.Name) and used.id in functions:
                effect = "it does nothing" if isinstance(node, ast.Expr) else "it is never asked"
                words = f"Line {used.lineno} has {used.id} with no brackets, so {effect}."
                yield Slip(used.lineno, f"{words} Write {used.id}().")


def _values_used_by(node: ast.AST) -> list[ast.expr]:
    """The places where a function itself is never what was meant."""
    match node:
        case ast.Expr(value) | ast.If(value) | ast.While(value) | ast.IfExp(value):
            return [value]
        case ast.UnaryOp(ast.Not(), value):
            return [value]
        case ast.BoolOp(_, values):
            return values
        case ast.Compare(left, _, others):
            sides = [left, *others]
            return [*sides, *(part for side in sides for part in getattr(side, "elts", ()))]
    return []


def _misnamed_solver(program: PupilProgram) -> Iterator[Slip]:
    if program.is_solver or program.uses_cells or program.needs_wheels:
        return
    for node in program.tree.body:
        if isinstance(node, ast.FunctionDef) and [arg.arg for arg in node.args.args] == ["mouse"]:
            yield Slip(node.lineno, f"Nothing calls {node.name}. A solver must be named {SOLVER}.")
