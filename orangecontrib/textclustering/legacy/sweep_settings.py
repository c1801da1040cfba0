"""Clustering Sweep's settings of versions 1 and 2: nine fixed variants of OKM, and no factors."""

from typing import Any

from ..analysis.sweep import ALGORITHMS, Setup

#: The factors of those that were bare OKM.
_VARIANTS: dict[str, dict[str, Any]] = {
    "informed": {"overlap": 0.0},
    "more": {"overlap": 0.75},
    "plain": {"overlap": 1.0},
    "random": {"start": "random"},
    "kmeans": {"overlap": 0.0, "start": "random"},
    "meaning": {"view": "meaning", "weighting": "default"},
}


def convert_sweep_settings(settings: dict, version: int | None) -> None:
    """Tick the factors of every variant, so that each of its curves is drawn again."""
    if version not in (1, 2):
        return
    if version == 1:
        settings.update(meaning="", steadiness=False)
    setups = [_setup("default", name) for name in settings.get("algorithms", ())]
    if "algorithms" in settings:
        settings["algorithms"] = list(dict.fromkeys(setup.algorithm for setup in setups))
    for factor in ("start", "overlap"):
        having = [setup for setup in setups if factor in ALGORITHMS[setup.algorithm].factors]
        if levels := list(dict.fromkeys(getattr(setup, factor) for setup in having)):
            settings[f"{factor}s"] = levels
    settings["views"] = list(dict.fromkeys(setup.view for setup in setups)) or ["words"]
    if settings.get("selection"):
        settings["selection"] = list(_setup(*settings["selection"]))


def _setup(weighting: str, variant: str, n_clusters: int = 0, restart: int = 0) -> Setup:
    setup = Setup(weighting, "okm" if variant in _VARIANTS else variant, n_clusters, restart)
    return setup._replace(**_VARIANTS.get(variant, {}))
