"""Tables as text for a terminal, and as HTML for a notebook."""

from collections.abc import Sequence
from html import escape

Rows = Sequence[Sequence[str]]


class Tabular:
    """Shows itself as a caption over a table, whose first row is the heading."""

    def _table(self) -> tuple[str, Rows]:
        raise NotImplementedError

    def __repr__(self) -> str:
        caption, rows = self._table()
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        return "\n".join([caption, *lines])

    def _repr_html_(self) -> str:
        caption, (heading, *body) = self._table()

        def row(cells: Sequence[str], tag: str) -> str:
            return "<tr>" + "".join(f'<{tag} style="text-align: left">{escape(c)}</{tag}>' for c in cells) + "</tr>"

        lines = "".join(f"<p>{escape(line)}</p>" for line in caption.splitlines())
        rows = "".join(row(cells, "td") for cells in body)
        return f"{lines}<table><thead>{row(heading, 'th')}</thead><tbody>{rows}</tbody></table>"
