"""Read a column of codes that somebody has filled in for some rows."""

from collections import Counter, defaultdict

from Orange.data import Domain, Table, Variable

from ..base.errors import InputError
from ..text.documents import Documents
from .building import strings
from .read_clusters import split_labels
from .texts import find_column

#: A column with more different codes than this holds texts or ids.
MAX_CODES = 300


def code_columns(domain: Domain) -> list[Variable]:
    """Give the columns that could hold codes."""
    variables = (*domain.metas, *domain.variables)
    return [v for v in variables if not v.is_time and not v.attributes.get("hidden")]


def read_codes(
    data: Table, name: str, documents: Documents
) -> tuple[dict[int, list[str]], list[str]]:
    """Give the codes of each row that has any, and what a user should know about them.

    Several codes are parted by ";" or "|". Case and spaces do not tell codes apart.
    """
    variable = find_column(data.domain, name)
    if variable is None or variable not in code_columns(data.domain):
        raise InputError(f'There is no column "{name}" to take the codes from.')
    cells = [" ".join(cell.split()) for cell in strings(data, variable)]
    codes = _codes_of_cells(cells)
    coded = {row: codes[cell] for row, cell in enumerate(cells) if codes[cell]}
    if not coded:
        raise InputError(f'The column "{variable.name}" has no codes. Fill in some rows first.')
    if (count := len({code for own in codes.values() for code in own})) > MAX_CODES:
        raise InputError(
            f'The column "{variable.name}" has {count:,} different codes, and the limit is '
            f"{MAX_CODES}. Is it the right column?"
        )
    agreed = _by_majority(coded, documents.keys.tolist())
    overruled = sum(agreed[row] != own for row, own in coded.items())
    notice = (
        f"Identical texts are always in the same clusters, so {overruled:,} coded "
        f"{'row has' if overruled == 1 else 'rows have'} the codes that most copies have."
    )
    return agreed, [notice] if overruled else []


def _codes_of_cells(cells: list[str]) -> dict[str, list[str]]:
    """A comma parts codes only where each part is also a code by itself."""
    counts = Counter(cells)
    parts = {cell: list(split_labels(cell)) for cell in counts}
    alone = {code.casefold() for own in parts.values() for code in own}

    def divided(code: str) -> list[str]:
        pieces = [piece.strip() for piece in code.split(",")]
        return pieces if all(piece.casefold() in alone for piece in pieces) else [code]

    parts = {
        cell: [piece for code in own for piece in divided(code)] for cell, own in parts.items()
    }
    spelling: dict[str, str] = {}
    for cell in sorted(counts, key=lambda cell: (-counts[cell], cell)):
        for code in parts[cell]:
            spelling.setdefault(code.casefold(), code)
    return {
        cell: sorted({spelling[code.casefold()] for code in own}) for cell, own in parts.items()
    }


def _by_majority(coded: dict[int, list[str]], keys: list[int]) -> dict[int, list[str]]:
    votes: dict[int, Counter] = defaultdict(Counter)
    for row, own in coded.items():
        votes[keys[row]][tuple(own)] += 1
    winners = {key: max(sorted(own), key=own.__getitem__) for key, own in votes.items()}
    return {row: list(winners[keys[row]]) for row in coded}
