"""Say what a method ran and where methods differ, so that one thing is not credited for another."""

from collections.abc import Collection, Mapping, Sequence
from itertools import combinations

from ..base.versions import read_record
from ..base.wording import listed

#: What a method ran: for each factor that is known, a phrase such as "random start".
Factors = dict[str, str]
UNIT = "the use of passages"
VIEW = "the use of meaning"
_GUIDANCE = "the user's guidance"
_HELP = "the help of a language model"
_UNGUIDED = {_GUIDANCE: "unguided", _HELP: "no language model"}
_LENGTH = "the length of the rows"
_UNSCALED = "rows not of unit length"
#: The factors that a label always has. It has another only to tell methods apart.
LABELLED = (UNIT, VIEW, "weighting", "start", "overlap")
#: For each setting of a record: its factor, the phrases for some values, and that for any other.
_PHRASES: dict[str, tuple[str, dict[str, str], str]] = {
    "guidance": (_GUIDANCE, {}, "{}"),
    "language_model": (_HELP, {}, "helped by {}"),
    "passages": (UNIT, {"True": "passages"}, "documents"),
    "meaning": (VIEW, {"none": "words"}, "meaning"),
    "pipeline": ("the rest of the pipeline", {"True": "pipeline"}, "bare"),
    "weighting": ("weighting", {}, "{}"),
    "terms": ("the vocabulary", {}, "{} terms"),
    "features": ("the features", {}, "{}"),
    "normalized": ("normalization", {"True": "normalized"}, "not normalized"),
}


def factors_of(algorithm: str, record: str) -> Factors:
    """Put the settings that a run has recorded into words.

    Parameters
    ----------
    algorithm : str
        What the method is called.
    record : str
        Its settings, as `as_record` writes them.

    Returns
    -------
    factors : dict of str to str
        A phrase for each factor that the record tells of.
    """
    settings = read_record(record)
    factors = {"algorithm": algorithm, **_UNGUIDED}
    for name, (factor, special, usual) in _PHRASES.items():
        if value := settings.get(name):
            factors[factor] = special.get(value, usual.format(value))
    if "init" not in settings:
        return factors

    # k-means is OKM with no overlap, so the two differ only in what follows.
    factors["algorithm"] = "weighted OKM" if settings.get("weighted") == "True" else "OKM"
    best = "" if settings.get("n_init", "1") == "1" else f" ×{settings['n_init']}"
    factors["start"] = f"{settings['init']} start{best}"
    overlap = float(settings.get("overlap", 0))
    factors["overlap"] = f"overlap {overlap:g}" if overlap else "no overlap"
    if penalty := settings.get("overlap_penalty"):
        factors["overlap"] = f"overlap penalty {penalty}"
    factors["distance"] = settings.get("metric", "euclidean")
    if stop := settings.get("stop"):
        factors["stopping rule"] = f"{stop} stop"
    if UNIT in factors:  # of texts, whose rows the cosine scales in any case
        is_scaled = factors["distance"] == "cosine" or settings.get("unit_length") != "False"
        factors[_LENGTH] = "rows of unit length" if is_scaled else _UNSCALED
    return factors


def differing(methods: Collection[Factors]) -> list[str]:
    """Give the factors that are known to differ among some methods."""
    names = dict.fromkeys(name for factors in methods for name in factors)
    return [name for name in names if len({own[name] for own in methods if name in own}) > 1]


def confounded(methods: Collection[Factors]) -> list[str]:
    """Give the factors that never change alone, and so cannot be judged from these methods."""
    pairs = list(map(differing, combinations(methods, 2)))
    return [name for name in differing(methods) if [name] not in pairs]


def phrases(factors: Factors, names: Collection[str]) -> list[str]:
    """Give the phrases for those of some factors that a method has."""
    return [phrase for name, phrase in factors.items() if name in names and name != "algorithm"]


def label(title: str, factors: Factors, also: Sequence[str] = ()) -> str:
    """Give "OKM (passages, words, informed start, overlap 0.5)", and `also` some other factors."""
    guidance = [name for name, none in _UNGUIDED.items() if factors[name] != none]
    ran = ", ".join(phrases(factors, [*guidance, *LABELLED, *also]))
    return f"{title} ({ran})" if ran else title


def credit(methods: Collection[Factors]) -> str:
    """Say what the differences between some methods' scores can be put down to."""
    names = differing(methods)
    if not names:
        return "differ in no known setting."
    if len(names) == 1:
        return f"differ in {names[0]} alone."
    mixed = confounded(methods)
    if mixed == names:
        return f"differ in {listed(names)} at once, so no one of these gets the credit."
    more = f" This cannot tell what is due to {listed(mixed, 'or')}." if mixed else ""
    return f"differ in {listed(names)}.{more}"


def unscaled_caveat(methods: Mapping[str, Factors]) -> str:
    """Name the methods whose Euclidean distances are ruled by the lengths of their rows."""
    names = [f'"{name}"' for name, own in methods.items() if own.get(_LENGTH) == _UNSCALED]
    caveat = (
        f"The rows are not of unit length for {listed(names)}, whose Euclidean distance then parts "
        "documents by length more than by subject. The cosine scales the rows, and that alone can "
        "give it a large lead. For a fair comparison, scale the documents to unit length first."
    )
    return caveat if names else ""


def unclustered_caveat(shares: Mapping[str, float], how: str = "") -> str:
    """Name the methods that leave a share of the documents out, and say how that is scored."""
    parts = [f'{share:.1%} by "{name}"' for name, share in shares.items() if share]
    caveat = f"Left in no cluster{how}, and scored as together with no other document"
    return f"{caveat}: {listed(parts)}." if parts else ""
