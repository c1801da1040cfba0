"""Find the clusters anew, broader or finer, around those that are the user's own."""

from dataclasses import replace

from ..base.arrays import count_true
from ..base.errors import InputError
from ..base.progress import Progress, silent
from .decisions import BY_PERSON
from .editing import with_further_clusters
from .own import keeping, own_clusters
from .placement import Placement


def with_detail(placement: Placement, detail: float, progress: Progress = silent) -> Placement:
    """Replace all but the user's own clusters. `detail` goes from 0 (broad) to 1 (fine)."""
    corpus = placement.corpus.widened()
    own = own_clusters(placement.model)
    okm = placement.model.estimator("auto", detail)
    model = replace(keeping(placement.model, own), vectorizer=corpus.vectorizer, okm=okm)
    model = replace(model, checked=model.checked & model.keys_decided_by(BY_PERSON))
    vectors = corpus.vectors(progress)
    left = ~placement.unit_memberships(own).any(axis=1) & vectors.usable
    if count_true(vectors.best(left & ~corpus.non_answers)) < 2:
        raise InputError("Your own clusters stay as they are, and leave too little to find others.")
    return with_further_clusters(placement, model, okm, left, progress)
