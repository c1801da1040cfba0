"""Say what a method ran and where methods differ, so that one thing is not credited for another."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..base.wording import listed

#: What a method ran: for each factor that is known, a phrase such as "random start".
Factors = dict[str, str]
UNIT, VIEW = "the use of passages", "the use of meaning"
GUIDANCE, _UNGUIDED = "the user's guidance", "unguided"
#: The factors that a label always has. It has another only to tell methods apart.
LABELLED = (UNIT, VIEW, "weighting", "start", "overlap")


def factors_of(algorithm: str, record: Mapping[str, Any]) -> Factors:
    """Put the settings that a run has recorded into words."""
    settings = {name: str(value) for name, value in record.items() if value is not None}
    factors = {"algorithm": algorithm, GUIDANCE: settings.get("guidance", _UNGUIDED)}
    if "passages" in settings:  # only texts have any of these
        factors[UNIT] = "passages" if settings["passages"] == "True" else "documents"
        factors[VIEW] = "words" if settings.get("meaning", "none") == "none" else "meaning"
    if "pipeline" in settings:
        factors["the rest of the pipeline"] = (
            "pipeline" if settings["pipeline"] == "True" else "bare"
        )
    if "weighting" in settings:
        factors["weighting"] = settings["weighting"]
    if "terms" in settings:
        factors["the vocabulary"] = f"{settings['terms']} terms"
    if "features" in settings:
        factors["the features"] = settings["features"]
    if "normalized" in settings:
        is_normalized = settings["normalized"] == "True"
        factors["normalization"] = "normalized" if is_normalized else "not normalized"
    if "init" not in settings:
        return factors

    # k-means is OKM with no overlap, so the two differ only in what follows.
    factors["algorithm"] = "weighted OKM" if settings.get("weighted") == "True" else "OKM"
    best = "" if settings.get("n_init", "1") == "1" else f" ×{settings['n_init']}"
    factors["start"] = f"{settings['init']} start{best}"
    overlap = float(settings.get("overlap", 0))
    factors["overlap"] = f"overlap {overlap:g}" if overlap else "no overlap"
    if "overlap_penalty" in settings:
        factors["overlap"] = f"overlap penalty {settings['overlap_penalty']}"
    factors["distance"] = settings.get("metric", "euclidean")
    if "stop" in settings:
        factors["stopping rule"] = f"{settings['stop']} stop"
    return factors


def differing(methods: Sequence[Factors]) -> list[str]:
    """Give the factors that are known to differ among some methods."""
    names = dict.fromkeys(name for factors in methods for name in factors)
    return [name for name in names if len({own[name] for own in methods if name in own}) > 1]


def label(title: str, factors: Factors, also: Sequence[str] = ()) -> str:
    """Give "OKM (passages, words, informed start, overlap 0.5)"."""
    guidance = [] if factors.get(GUIDANCE, _UNGUIDED) == _UNGUIDED else [GUIDANCE]
    ran = ", ".join(phrases(factors, [*guidance, *LABELLED, *also]))
    return f"{title} ({ran})" if ran else title


def phrases(factors: Factors, names: Sequence[str]) -> list[str]:
    return [phrase for name, phrase in factors.items() if name in names and name != "algorithm"]


def credit(first: Factors, second: Factors) -> str:
    """Say what a difference between two methods' scores can be put down to."""
    names = differing([first, second])
    if not names:
        return "No known setting differs."
    if len(names) == 1:
        return f"They differ in {names[0]} alone."
    return f"They differ in {listed(names)} at once, so no one of these gets the credit."


def confounded(methods: Sequence[Factors]) -> list[str]:
    """Give the factors that never change alone, and so cannot be judged from these methods."""
    pairs = [
        differing([first, second]) for n, first in enumerate(methods) for second in methods[:n]
    ]
    alone = {names[0] for names in pairs if len(names) == 1}
    return [name for name in differing(methods) if name not in alone]
