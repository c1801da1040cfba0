"""A table as text, to paste into a paper."""

import re
from collections.abc import Sequence

#: The first row is the heading. Each cell is its text, and whether that is bold.
Cells = Sequence[Sequence[tuple[str, bool]]]
_LATEX = {"\\": r"\textbackslash{}", "±": r"$\pm$", "~": r"\~{}", "^": r"\^{}"}
_LATEX |= {"×": r"$\times$", "–": "--", "β": r"$\beta$", "χ": r"$\chi$", "²": "$^2$"}
_LATEX |= {sign: f"\\{sign}" for sign in "&%$#_{}"} | {sign: f"${sign}$" for sign in "<>|"}


def as_markdown(rows: Cells, caption: str = "") -> str:
    def cell(text: str, bold: bool) -> str:
        plain = re.sub(r"([\\|*_`<\[])", r"\\\1", " ".join(text.split()))
        return f"**{plain}**" if bold else plain

    lines = [[cell(*each) for each in row] for row in rows]
    lines.insert(1, ["---", *["---:"] * (len(lines[0]) - 1)])
    table = "".join(f"| {' | '.join(line)} |\n" for line in lines)
    return f"{table}\n{cell(caption, False)}\n" if caption else table


def as_latex(rows: Cells, caption: str = "") -> str:
    def cell(text: str, bold: bool) -> str:
        plain = " ".join(text.split()).translate(str.maketrans(_LATEX))
        return rf"\textbf{{{plain}}}" if bold else plain

    heading, *body = (" & ".join(cell(*each) for each in row) + r" \\" for row in rows)
    begin = rf"\begin{{tabular}}{{l{'r' * (len(rows[0]) - 1)}}}"
    lines = [begin, r"\hline", heading, r"\hline", *body, r"\hline", r"\end{tabular}"]
    if caption:
        lines = [r"\begin{table}", *lines, rf"\caption{{{cell(caption, False)}}}", r"\end{table}"]
    return "\n".join([*lines, ""])
