"""Results: tables, their charts, and the differences between them."""

from __future__ import annotations

from functools import cached_property

from dicewright import _native
from dicewright._messages import WARNING, refusal, shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    import os
    from typing import Any, Literal, NoReturn

    import pandas

# A notebook keeps whatever it has shown in its file, so it is shown only so much.
MOST_SHOWN = 500


class Chart(str):
    """A table drawn as SVG. It is that text, and a notebook shows it as a picture."""

    __slots__ = ()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the chart to a file, whose name must end in `.svg`."""
        from pathlib import Path

        if Path(path).suffix.lower() != ".svg":
            raise refusal("charts are SVG: give a file name that ends in `.svg`")
        Path(path).write_bytes(self.encode())

    def __repr__(self) -> str:
        return f"<dicewright.Chart: {len(self):,} characters of SVG>"

    def _repr_svg_(self) -> str:
        return str(self)


class Table:
    """One result of a design. `print` shows it as the command does on a terminal."""

    def __init__(self, native: _native.Table) -> None:
        """Not for callers: tables come from `Design.table`, `Design.advise` and `dist`."""
        self._native = native

    @property
    def name(self) -> str:
        """The table's name, such as `values`."""
        return self._native.name()

    @property
    def method(self) -> Literal["exact", "truncated", "sampled", "sampled-approximate"]:
        """How far the numbers can be trusted, as the command's JSON says it."""
        return self._native.method()

    @property
    def notes(self) -> list[str]:
        """What the command would say beside the table, such as where play was approximate."""
        return [note for note in self._native.notes() if not note.startswith(WARNING)]

    @property
    def columns(self) -> list[str]:
        """The names of the columns."""
        return self._native.columns()

    @cached_property
    def rows(self) -> list[dict[str, Any]]:
        """A dict for each row, of `int`, `float`, `str`, `bool` or `None`.

        Counts and whole scores are ints. Other numbers are the nearest float, not six decimals.
        """
        return self._dicts(exact=False)

    @cached_property
    def exact_rows(self) -> list[dict[str, Any]]:
        """As `rows`, but with a `Fraction` in place of each float that is known exactly."""
        return self._dicts(exact=True)

    def _dicts(self, exact: bool) -> list[dict[str, Any]]:
        columns = self.columns
        return [dict(zip(columns, row, strict=True)) for row in self._native.values(exact)]

    def to_csv(self, *, fractions: bool = False) -> str:
        """The CSV that the command prints, with or without `--fractions`."""
        return self._native.csv(bool(fractions))

    def to_pandas(self) -> pandas.DataFrame:
        """The values of `rows` as a data frame. It needs pandas."""
        try:
            import pandas
        except ModuleNotFoundError as missing:
            if missing.name != "pandas":
                raise
            message = "to_pandas() needs pandas: run `pip install pandas`"
            raise ModuleNotFoundError(message, name="pandas") from None

        rows = self._native.values(False)
        columns = {name: [row[at] for row in rows] for at, name in enumerate(self.columns)}
        # Left to itself, pandas turns None into NaN, and the ints beside it into floats.
        return pandas.DataFrame(
            {
                name: pandas.Series(values, dtype=object if None in values else None)
                for name, values in columns.items()
            }
        )

    def chart(self) -> Chart:
        """The chart that `--chart` draws."""
        return Chart(self._native.chart())

    def __len__(self) -> int:
        return len(self._native)

    def __str__(self) -> str:
        notes = (f"note: {note}" for note in self.notes)
        return "\n".join([self._native.view().rstrip("\n"), *notes])

    def __repr__(self) -> str:
        lines = str(self).split("\n")
        if len(lines) > MOST_SHOWN:
            lines[MOST_SHOWN:] = [f"… print() shows {len(lines) - MOST_SHOWN:,} more lines"]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        from html import escape

        def row(tag: str, cells: list[tuple[str, bool]]) -> str:
            marked = (
                f'<{tag} style="text-align:{"right" if is_number else "left"}">'
                f"{escape(text)}</{tag}>"
                for text, is_number in cells
            )
            return f"<tr>{''.join(marked)}</tr>\n"

        printed = self._native.printed(MOST_SHOWN)
        head = [
            (name, any(cells[at][1] for cells in printed)) for at, name in enumerate(self.columns)
        ]
        hidden = len(self) - len(printed)
        remarks = [f"… and {hidden:,} more rows"] * (hidden > 0) + self.notes
        # The classes keep a notebook from setting text between two `$` as a formula.
        return (
            '<div class="tex2jax_ignore mathjax_ignore">\n'
            f"<p><b>{escape(self._native.heading())}</b></p>\n"
            f"<table>\n<thead>{row('th', head)}</thead>\n"
            f"<tbody>\n{''.join(row('td', cells) for cells in printed)}</tbody>\n</table>\n"
            f"{''.join(f'<p>{escape(remark)}</p>' for remark in remarks)}</div>"
        )

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Table can't be pickled or copied: use its `rows` or `to_csv()`")


class Diff(Table):
    """The cells in which two tables differ, a row for each. It is false if there are none.

    Its columns are `file,key,column,old,new,change`. `print` shows a summary, the largest
    changes, and the abilities that changed rank.
    """


def diff(old: Table, new: Table, *, tolerance: float = 0) -> Diff:
    """Compares two tables, matching their rows by key, as `dicewright diff` does.

    Numbers are compared to six decimals. They count as equal within `tolerance`, and sampled ones
    within the sum of their margins.
    """
    for table in (old, new):
        if not isinstance(table, Table):
            raise refusal(f"`diff` compares two tables, and {shown(table)} isn't one")
    if not hasattr(tolerance, "__float__"):
        raise refusal(f"`tolerance` is a number, not {shown(tolerance)}")
    return Diff(old._native.diff(new._native, float(tolerance)))
