"""Checks the page's types and style: `python -m mazebot_tools.web.lint [--format]`."""

import shutil
import subprocess
import sys
import tempfile

from mazebot_tools.web.tools import PAGE, node, node_modules

CHECKS = (
    ("typescript/bin/tsc", "--project", "."),
    ("typescript/bin/tsc", "--project", "src/workers"),
    ("eslint/bin/eslint.js", "src"),
    ("prettier/bin/prettier.cjs", "--check", "src"),
)


def main(fix: bool) -> int:
    modules = node_modules(with_linters=True)
    if fix:
        return subprocess.call([node(), modules / CHECKS[-1][0], "--write", "src"], cwd=PAGE)
    # They look for modules above the sources, so a copy of the sources goes below the modules.
    with tempfile.TemporaryDirectory(dir=modules.parent) as copy:
        shutil.copytree(PAGE, copy, dirs_exist_ok=True)
        return max(
            subprocess.call([node(), modules / tool, *words], cwd=copy) for tool, *words in CHECKS
        )


if __name__ == "__main__":
    sys.exit(main("--format" in sys.argv))
