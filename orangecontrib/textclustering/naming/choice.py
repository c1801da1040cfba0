"""Choose the names of all clusters together, so that no two are alike."""

from .rules import Ranked


def alike(first: Ranked, second: Ranked) -> bool:
    """Whether two names would be taken for each other: "oil" and "crude oil"."""
    shared = first.terms & second.terms
    return shared in (first.terms, second.terms) or len(shared) > 1


def choose_names(rankings: list[list[Ranked]], readily: list[bool]) -> list[list[Ranked]]:
    """For each cluster its one or two phrases, or none if it has no candidate of its own.

    A phrase goes to the cluster for which it scores highest. `readily` says which clusters take
    a second phrase as soon as it covers documents that the first does not.
    """
    offers = [(name, cluster) for cluster, ranking in enumerate(rankings) for name in ranking]
    offers.sort(key=lambda offer: -offer[0].score)
    chosen: list[list[Ranked]] = [[] for _ in rankings]
    taken: list[Ranked] = []
    for too_close in (alike, lambda first, second: first.terms == second.terms):
        for name, cluster in offers:
            if not chosen[cluster] and not any(too_close(name, other) for other in taken):
                chosen[cluster].append(name)
                taken.append(name)
    for name, cluster in offers:
        if (
            len(chosen[cluster]) == 1
            and _is_second_subject(name, chosen[cluster][0], readily[cluster])
            and not any(alike(name, other) for other in taken)
        ):
            chosen[cluster].append(name)
            taken.append(name)
    return chosen


def _is_second_subject(name: Ranked, first: Ranked, readily: bool) -> bool:
    if first.covers is None or name.covers is None or name.terms & first.terms:
        return False
    if readily:
        gained = (name.covers & ~first.covers).mean()
        return bool(
            first.covers.mean() < 0.6 and name.score >= 0.45 * first.score and gained >= 0.08
        )
    # Otherwise the two must be near equals, each with a good share of the documents to itself.
    smaller = min(first.covers.mean(), name.covers.mean())
    apart = (name.covers & first.covers).mean() <= smaller / 5
    return bool(name.score >= 0.7 * first.score and smaller >= 0.2 and apart)
