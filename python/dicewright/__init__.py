"""Exact best-play value tables for tabletop dice games.

>>> import dicewright as dw
>>> design = dw.sample("cribbage")
>>> richer = design.set({"patterns.run.points": 3})
>>> richer.table("values").columns
['ability', 'dice', 'defense', 'value']
>>> dw.dist("4d6kh3", table="summary").exact_rows[0]["mean"]
Fraction(15869, 1296)
"""

# Scripts are short, so every module here leaves slow imports (typing, fractions, html, pandas)
# to type checkers or to the function that needs them.
from dicewright import _native
from dicewright._design import Design, dist, load, loads, sample
from dicewright._messages import DesignWarning
from dicewright._native import DesignError
from dicewright._table import Chart, Diff, Table, diff

__all__ = [
    "Chart",
    "Design",
    "DesignError",
    "DesignWarning",
    "Diff",
    "Table",
    "diff",
    "dist",
    "load",
    "loads",
    "sample",
]

__version__: str = _native.VERSION
