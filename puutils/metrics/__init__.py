"""Accuracy and the rest, without negatives."""

from puutils.metrics.evaluation import Estimate, Evaluation, evaluate
from puutils.metrics.work import WorkList, work_list

__all__ = ["Estimate", "Evaluation", "WorkList", "evaluate", "work_list"]
