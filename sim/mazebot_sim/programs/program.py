"""A program's source, and the same with a call to its supervisor before every statement.

Calls written into the code need no thread and no signal, so they work in a browser too.
"""

import ast
from collections.abc import Callable
from functools import cached_property
from types import CodeType
from typing import Any

LINE = "__line__"  # called with the number of each line that is about to run
ENTER = "__enter_loop__"  # called before a `while`, with its line
ROUND = "__round__"  # and at the start of each of its rounds


class Program:
    module_name = "__main__"

    def __init__(self, source: str | bytes, name: str) -> None:
        """Raises SyntaxError."""
        self.source = source
        self.name = name
        self.code = compile(source, name, "exec", dont_inherit=True)
        self.on_line: Callable[[int], None] | None = None  # for a display; it may raise Stopped
        self.on_error: Callable[[BaseException], None] | None = None
        self.imports: set[str] = set()
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                self.imports |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and node.module == "mazebot":
                self.imports |= {f"mazebot.{alias.name}" for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                self.imports.add(node.module or "")

    def __str__(self) -> str:
        return self.name

    def go_on(self, names: dict[str, Any]) -> None:
        """Its supervisor calls this after the last line, for a file that only defines things."""

    @property
    def uses_cells(self) -> bool:
        return "mazebot.cells" in self.imports

    @property
    def uses_lesson(self) -> bool:
        return bool(self.imports & {"mazebot.lesson", "bugbot"})

    @cached_property
    def supervised_code(self) -> CodeType:
        tree = ast.parse(self.source)
        for node in list(ast.walk(tree)):
            for field in ("body", "orelse", "finalbody"):
                statements = getattr(node, field, None)
                if isinstance(statements, list) and statements:
                    setattr(node, field, _announced(statements))
            if isinstance(node, ast.While):
                node.test = _announced_round(node)
            elif isinstance(node, ast.For):
                node.body.insert(0, _statement(_call(LINE, node.lineno), node))
        return compile(ast.fix_missing_locations(tree), self.name, "exec", dont_inherit=True)


def _announced(statements: list[ast.stmt]) -> list[ast.stmt]:
    result: list[ast.stmt] = []
    for statement in statements:
        if isinstance(statement, ast.While):
            result.append(_statement(_call(ENTER, statement.lineno), statement))
        elif not _must_stay_first(statement):
            result.append(_statement(_call(LINE, statement.lineno), statement))
        result.append(statement)
    return result


def _announced_round(loop: ast.While) -> ast.expr:
    """The call returns None, so `call or test` is the test."""
    call = ast.copy_location(_call(ROUND, loop.lineno), loop.test)
    return ast.copy_location(ast.BoolOp(ast.Or(), [call, loop.test]), loop.test)


def _must_stay_first(statement: ast.stmt) -> bool:
    is_docstring = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return is_docstring or getattr(statement, "module", None) == "__future__"


def _call(name: str, number: int) -> ast.Call:
    return ast.Call(ast.Name(name, ast.Load()), [ast.Constant(number)], [])


def _statement(call: ast.Call, place: ast.stmt) -> ast.stmt:
    statement = ast.Expr(call, lineno=place.lineno, end_lineno=place.lineno)
    statement.col_offset = statement.end_col_offset = place.col_offset
    return statement
