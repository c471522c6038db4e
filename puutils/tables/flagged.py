"""A reader's table with its flags, and the two files that are made from it."""

import os
import warnings
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from puutils.priors import CheckPlan
from puutils.tables.columns import column_roles
from puutils.tables.flags import known_negatives, read_answers, read_flags
from puutils.tables.reading import find_column, read_table
from puutils.tables.writing import write_table


class FlaggedTable:
    """Read a table's flags and roles, and save rows of it with their own columns.

    Printing it shows each column's role.

    Parameters
    ----------
    cells : pandas.DataFrame
        From :func:`read_cells`.
    label : str
        The name of its label column.
    positive, negative
        As in :func:`read_flags` and :func:`known_negatives`.
    identifier, group, ignore
        As in :func:`column_roles`.
    text, decimal
        As in :func:`read_table`.

    Attributes
    ----------
    table, s, negative, roles
        The results of those four functions.
    groups : ndarray of int, or None
        Each row's group. A row with a blank is a group of its own.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> from puutils import plan_checks
    >>> from puutils.tables import FlaggedTable, read_cells
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "claims.csv")
    ...     _ = path.write_text("id,amount,fraud\\n007,50,yes\\n008,8,\\n")
    ...     data = FlaggedTable(read_cells(path), "fraud")
    ...     plan, answers = data.check(plan_checks([2, 1], data.s), f"{folder}/a.csv")
    ...     data.save(path, plan.rows, {"score": [1]})
    ...     path.read_text("utf-8-sig").splitlines()
    ['table_row,id,amount,fraud,score', '2,008,8,,1']
    """

    def __init__(
        self,
        cells: pd.DataFrame,
        label: str,
        *,
        positive: object = None,
        negative: object = None,
        identifier: str | None = None,
        group: str | None = None,
        ignore: list[str] | tuple[str, ...] = (),
        text: Collection[str] = (),
        decimal: str | None = None,
    ) -> None:
        text = [label, *([text] if isinstance(text, str) else text)]
        self.table = read_table(cells, text=text, decimal=decimal)
        self.s = read_flags(self.table, label, positive=positive)
        self.negative = known_negatives(self.table, label, negative=negative)
        self.roles = column_roles(
            self.table, label, identifier=identifier, group=group, ignore=ignore
        )
        self.groups = None
        if group is not None:
            codes, _ = pd.factorize(cells[find_column(cells, group)])
            self.groups = np.where(codes < 0, -1 - np.arange(len(cells)), codes)
        self._cells = cells

    def __repr__(self) -> str:
        about = {"values": self.table.nunique(), "blanks": self.table.isna().sum()}
        return (
            f"{len(self.s)} rows: {self.s.sum()} flagged, {self.negative.sum()} known "
            f"negative\n\n{pd.DataFrame({'role': self.roles} | about).to_string()}"
        )

    def save(
        self,
        path: str | os.PathLike[str],
        rows: ArrayLike,
        columns: Mapping[str, ArrayLike],
    ) -> None:
        """Save the rows at these positions by :func:`write_table`, with more columns.

        All but the numeric features are as they were typed. A column of the table
        whose name is taken gets " (file)" after it.
        """
        own = {
            name: (self.table if role == "number" else self._cells)[name]
            for name, role in self.roles.items()
        }
        taken = {name: f"{name} (file)" for name in own if name.lower() in columns}
        part = pd.DataFrame(own).iloc[np.asarray(rows)].rename(columns=taken)
        write_table(part.assign(**columns).reset_index(), path, like=self.table)

    def check(
        self, plan: CheckPlan, path: str | os.PathLike[str]
    ) -> tuple[CheckPlan, NDArray[np.float64]]:
        """Save the plan's rows as a check sheet, and return the plan and its answers.

        The sheet has a blank column ``is_positive``, for :func:`read_answers`. It is
        never overwritten. Its plan is kept beside it, with ``.npz`` after its name,
        and is returned in place of a later one. So the answers outlast a new ranking,
        but not new flags.
        """
        sheet = Path(path).expanduser()
        kept = Path(f"{sheet}.npz")
        if not sheet.exists():
            self.save(sheet, plan.rows, {"is_positive": ""})
            kept.unlink(missing_ok=True)
        if kept.exists():
            plan = self._earlier(plan, kept)
        naming = self._cells.loc[:, self.roles == "identifier"].iloc[plan.rows]
        answers = read_answers(sheet, naming.reset_index())
        if not kept.exists():
            np.savez(kept, s=self.s, **vars(plan))
        return plan, answers

    def _earlier(self, plan: CheckPlan, kept: Path) -> CheckPlan:
        with np.load(kept) as file:
            saved = {name: v if v.ndim else v.item() for name, v in file.items()}
        if not np.array_equal(saved.pop("s"), self.s):
            raise ValueError(
                f"{kept.stem} was drawn for other rows or other flags. Restore the "
                "table, or move that sheet away and rerun."
            )
        if not np.array_equal(saved["rows"], plan.rows):
            warnings.warn(
                f"{kept.stem} comes from an earlier ranking or other settings, and is "
                "kept. Move it away to draw anew, as you must if a column gave the "
                "flags away in that ranking.",
                stacklevel=3,
            )
        return replace(CheckPlan(**saved), sampling=plan.sampling)
