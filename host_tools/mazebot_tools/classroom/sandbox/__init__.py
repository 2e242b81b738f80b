"""Runs pupils' programs where they can do no harm: in the page's Pyodide, under Deno."""
