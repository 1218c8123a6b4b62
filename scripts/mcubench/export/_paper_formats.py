"""The paper's table in each of the export's formats."""

import csv
import io
import json
from collections.abc import Callable
from dataclasses import replace

from mcubench.export._paper import RANGE, Paper
from mcubench.present import latex, markdown
from mcubench.present.table import TextTable


def _on_one_line(paper: Paper) -> TextTable:
    rows = [
        [f"{cell.replace(RANGE, ' (')})" if RANGE in cell else cell for cell in row]
        for row in paper.table.rows
    ]
    return replace(paper.table, rows=rows)


def _latex_cell(cell: str) -> str:
    mean, _, span = cell.partition(RANGE)
    if not span:
        return latex._escape(mean)
    below = latex._escape(span).replace(" – ", "--")
    lines = rf"{latex._escape(mean)}\\{{\scriptsize {below}}}"
    return r"\begin{tabular}[t]{@{}r@{}}" + lines + r"\end{tabular}"


def _tabular(table: TextTable, names: int) -> str:
    """It shrinks to the text's width if it must."""
    alignment = "l" * names + "r" * (len(table.header) - names)
    body = (" & ".join(map(_latex_cell, row)) + r" \\" for row in table.rows)
    lines = [
        r"\par\medskip\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{{alignment}}}",
        *(r"\hline", latex._line(table.header), r"\hline", *body, r"\hline"),
        r"\end{tabular}}",
    ]
    return "\n".join(lines)


def _as_latex(paper: Paper) -> str:
    lines = [
        r"% Needs \usepackage{graphicx}",
        r"\begin{table*}",
        r"\centering\small\setlength{\tabcolsep}{3pt}",
        rf"\caption{{{latex._escape(paper.table.title)}}}",
        *(_tabular(table, paper.names) for table in paper.by_kind),
        r"\end{table*}",
    ]
    return "\n".join(lines) + "\n"


def _as_markdown(paper: Paper) -> str:
    table = _on_one_line(paper)
    return f"{markdown.show(replace(table, title=''))}\n\n{markdown.escape(table.title)}\n"


def _as_csv(paper: Paper) -> str:
    table, text = _on_one_line(paper), io.StringIO()
    rows = ([*row, table.title] for row in table.rows)
    csv.writer(text, lineterminator="\n").writerows([[*table.header, "caption"], *rows])
    return text.getvalue()


def _as_json(paper: Paper) -> str:
    table = _on_one_line(paper)
    rows = [dict(zip(table.header, row, strict=True)) for row in table.rows]
    return json.dumps({"caption": table.title, "rows": rows}, indent=1) + "\n"


PAPER_FORMATS: dict[str, Callable[[Paper], str]] = {
    "csv": _as_csv,
    "json": _as_json,
    "latex": _as_latex,
    "markdown": _as_markdown,
}
