"""Turns a task's Python into the blocks that would make it. page/src/editor/blocks.ts has them."""

import ast
from typing import Any

from mazebot.cells import __all__ as CALLS

Block = dict[str, Any]  # as Blockly saves one


def blocks_of(source: str) -> Block:
    """Only as much Python as a task's starting program needs."""
    statements = [each for each in ast.parse(source).body if not isinstance(each, ast.ImportFrom)]
    start = {"type": "start", "x": 24, "y": 36}
    if first := _stack(statements):
        start["next"] = {"block": first}
    return {"blocks": {"languageVersion": 0, "blocks": [start]}}


def _stack(statements: list[ast.stmt]) -> Block | None:
    stack = None
    for statement in reversed(statements):
        if not isinstance(statement, ast.Pass):
            stack = _block(statement) | ({"next": {"block": stack}} if stack else {})
    return stack


def _block(node: ast.AST) -> Block:
    match node:
        case ast.Expr(call):
            return _block(call)
        case ast.Call(ast.Name("forward"), [], []):
            return {"type": "move", "fields": {"CELLS": 1}}
        case ast.Call(ast.Name("forward"), [ast.Constant(int(cells))]):
            return {"type": "move", "fields": {"CELLS": cells}}
        case ast.Call(ast.Name("at_goal")):
            return {"type": "at_goal"}
        case ast.Call(ast.Name(name)) if name in CALLS and name.startswith(("turn_", "wall_")):
            kind, side = name.split("_")
            return {"type": kind, "fields": {"SIDE": side}}
        case ast.UnaryOp(ast.Not(), test):
            return _holding("not", A=_block(test))
        case ast.While(ast.UnaryOp(ast.Not(), test), body):
            return _holding("until", TEST=_block(test), DO=_stack(body))
        case ast.If(test, body, otherwise):
            kind = "if_else" if otherwise else "if"
            return _holding(kind, TEST=_block(test), DO=_stack(body), ELSE=_stack(otherwise))
    raise ValueError(f"no block makes {ast.unparse(node)}")


def _holding(kind: str, **inputs: Block | None) -> Block:
    return {
        "type": kind,
        "inputs": {name: {"block": each} for name, each in inputs.items() if each},
    }
