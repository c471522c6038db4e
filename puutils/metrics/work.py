"""The unlabeled rows in the order to work on them, and what that work will yield."""

from dataclasses import dataclass
from textwrap import fill

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from puutils.ensemble.folds import Index
from puutils.losses import Array
from puutils.metrics.evaluation import (
    Estimate,
    Evaluation,
    check_priors,
    evaluate,
    span,
)
from puutils.priors import CheckedPrior, PriorEstimate
from puutils.priors.checks import DEPTHS, check_answers, find_candidates
from puutils.risks import check_scores
from puutils.samples import Mask, split

# An estimate, and the ends of its interval.
Count = tuple[float, float, float]


@dataclass(frozen=True, eq=False)
class WorkList:
    """What :func:`~puutils.metrics.work_list` returns. Printing it gives the report.

    Attributes
    ----------
    rows : ndarray of int
        The positions of the unlabeled rows that may be positive, the likeliest first.
    columns : dict of ndarray
        For each of them its ``score``, and the ``recall`` down to it. Given a prior,
        also its ``probability``, the ``expected_positives`` so far, and ``act``.
    size, positives : tuple of three floats, or None under a ceiling
        How many rows to act on, and how many of them are positive: the estimate, and
        the ends of its 95% interval.

    Examples
    --------
    >>> from puutils.metrics import work_list
    >>> work = work_list([2, -3, 1, -1], [1, 0, 0, 0], 0.3)
    >>> work.rows.tolist(), work.columns["act"].tolist()
    ([2, 3, 1], ['yes', 'no', 'no'])
    """

    rows: Index
    columns: dict[str, np.ndarray]
    size: Count | None
    positives: Count | None
    _text: str

    def __repr__(self) -> str:
        return self._text


def work_list(
    scores: ArrayLike,
    s: ArrayLike,
    prior: float | PriorEstimate | CheckedPrior | Estimate,
    *,
    cutoff: float = 0.5,
    negative: ArrayLike | None = None,
    known: ArrayLike | None = None,
    sampling: str | None = None,
) -> WorkList:
    r"""Rank the unlabeled rows and, given a prior, say how far down to act.

    Let c be the share of the population's positives that are labeled, which is 0
    under case-control sampling, and ν the share of the negatives that are marked in
    ``negative``. Any other unlabeled row with the score g is positive with the chance

    .. math::

        \eta_\mathrm{u} = \frac{(1 - c)\,\sigma(g)}{1 - c\,\sigma(g) - \nu\,\sigma(-g)}.

    A :class:`~puutils.priors.PriorEstimate` is only a ceiling. It gives the ranking,
    the recall and ceilings for the top of the list, but no chance and no cut-off.

    Parameters
    ----------
    scores : array-like of shape (rows,)
        Held-out log-odds, from a model that was fitted with this prior, such as
        ``AutoPUClassifier.oof_scores_``.
    s, prior, sampling
        As in :func:`puutils.evaluate`.
    cutoff : float
        The chance above which to act: a false alarm's cost, over the sum of that and
        a miss's.
    negative : array-like of bool, of shape (rows,), optional
        The rows that were known to be negative from the start. They stay off the
        list, and are taken for a random sample of the negatives.
    known : array-like of shape (rows,), optional
        The answers of checks: 1 or 0 for an unlabeled row, and NaN elsewhere. The
        negatives stay off the list, and the positives count for certain.

    Examples
    --------
    >>> import numpy as np
    >>> from puutils.metrics import work_list
    >>> scores = np.repeat([2, -2, 2, -2], [88, 12, 500, 500])
    >>> print(work_list(scores, np.repeat([1, 0], [100, 1000]), 0.5))
    Act where the chance is above 0.50. With cautious 95% intervals:
      rows to act on     500 (500 to 500)
      positives in them  440 (396 to 480)
      their precision    0.881 (0.793 to 0.959)
    Assumes a prior of 0.5, held-out scores, independent rows, and positives
    labeled at random (case_control).
    """
    sampling = sampling or str(getattr(prior, "sampling", "case_control"))
    samples = split(s, sampling)
    labeled, priors = samples.positive, check_priors(prior, samples)
    g = check_scores(scores, len(labeled))
    if not 0 <= cutoff < 1:
        raise ValueError(f"cutoff is a chance, from 0 to under 1, but got {cutoff!r}.")
    cleared = ~labeled & ~find_candidates(labeled, negative)
    answer = np.full(len(g), np.nan) if known is None else check_answers(known, len(g))
    listed = ~labeled & ~cleared & (answer != 0)
    if not listed.any():
        raise ValueError("Every unlabeled row is a known negative: nothing to list.")
    flags = labeled[samples.marginal].sum()
    totals = np.array([priors[0], min(priors), max(priors)]) * samples.marginal.sum()
    hidden, sure = totals - flags, listed & (answer == 1)
    recall = 1 - np.searchsorted(np.sort(g[labeled]), g) / labeled.sum()
    columns, size, positives = {"score": g, "recall": recall}, None, None
    if isinstance(prior, PriorEstimate):
        lines = _ceilings(g, labeled, listed, hidden)
    else:
        negatives = max(np.sum(~labeled) - hidden[0], 1)
        c, eta = min(flags / totals[0], 1 - 1e-9), expit(g)
        nu = min(cleared.sum() / negatives, 1 - 1e-9)
        chance = (1 - c) * eta / (1 - c * eta - nu * (1 - eta))
        columns["probability"] = np.where(sure, 1, chance)
        size, positives, lines = _forecast(
            chance, cutoff, labeled, listed, sure, hidden
        )
    order = np.lexsort((-g, -columns.get("probability", g)))
    rows = order[listed[order]]
    columns = {name: column[rows] for name, column in columns.items()}
    if size is not None:
        columns["expected_positives"] = columns["probability"].cumsum()
        columns["act"] = np.where(columns["probability"] > cutoff, "yes", "no")
    also = " and known negatives found" * bool(size and cleared.any())
    assumed = (
        f"Assumes a prior of {span(priors[1:] or priors)}, held-out scores, "
        f"independent rows, and positives labeled{also} at random ({sampling})."
    )
    text = "\n".join(fill(line, 75) for line in [*lines, assumed])
    return WorkList(rows, columns, size, positives, text)


def _evaluate_top(
    scores: Array, threshold: float, labeled: Mask, listed: Mask, hidden: Array
) -> Evaluation:
    """Take the listed rows for a population of their own, with these positives."""
    kept, share = labeled | listed, Estimate(*(hidden / listed.sum()).clip(0, 1))
    return evaluate(scores[kept], labeled[kept], share, threshold=threshold)


def _ceilings(g: Array, labeled: Mask, listed: Mask, hidden: Array) -> list[str]:
    lines = [f"top rows  {'recall, 95% interval':<22}  positives      precision"]
    ranked = -np.sort(-g[listed])
    below = ranked[np.ceil(DEPTHS * len(ranked)).astype(int).clip(max=len(ranked) - 1)]
    for threshold in dict.fromkeys(below[below < ranked[0]]):
        found = _evaluate_top(g, threshold, labeled, listed, hidden)
        depth, most = np.sum(ranked > threshold), found.precision.high
        count = f"at most {most * depth:.0f}"
        lines.append(f"{depth:8}  {found.recall}  {count:<13}  at most {most:.2f}")
    return [*lines, "No cut-off and no count: the prior has only a ceiling."]


def _forecast(
    chance: Array, cutoff: float, labeled: Mask, listed: Mask, sure: Mask, hidden: Array
) -> tuple[Count, Count, list[str]]:
    """Return the rows to act on, the positives among them, and the report."""
    unseen, confirmed = chance[listed & ~sure], int(sure.sum())
    # The chances scale with the hidden positives, so each end has its own cut-off.
    rows, fewest, farthest = (
        confirmed + int(np.sum(unseen * h > cutoff * hidden[0])) for h in hidden
    )
    expected = confirmed + float(unseen[unseen > cutoff].sum())
    share = _evaluate_top(chance, cutoff, labeled, listed, hidden).precision
    above = np.sum(chance[listed] > cutoff)
    least, most = rows - above * (1 - np.array([share.low, share.high]))
    positives = expected, np.clip(least, confirmed, expected), max(most, expected)
    count = "{:.0f} ({:.0f} to {:.0f})".format
    lines = [
        f"Act where the chance is above {cutoff:.2f}. With cautious 95% intervals:",
        f"  rows to act on     {count(rows, fewest, farthest)}",
    ]
    if rows:
        lines.append(f"  positives in them  {count(*positives)}")
        lines.append(f"  their precision    {Estimate(*np.divide(positives, rows))}")
    if confirmed > hidden[2] + 0.5:
        lines.append(
            f"Distrust this: {confirmed} of these rows are known to be positive, but "
            f"the prior allows at most {hidden[2]:.0f}."
        )
    elif not least - 1 < expected < most + 1:
        lines.append(
            "Distrust this: the labeled rows' scores give another count, and the "
            "interval is stretched to hold both. The prior may be wrong, or the "
            "labels not random."
        )
    return (rows, fewest, farthest), positives, lines
