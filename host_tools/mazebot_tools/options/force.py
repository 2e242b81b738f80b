"""The flag that lifts the rule of `outputs`, which a browser imports and so has no Typer."""

from typing import Annotated

import typer

Force = Annotated[
    bool, typer.Option("--force", help="Replace even an input, or a file of another kind.")
]
