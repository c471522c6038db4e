"""Save a table so that a spreadsheet opens it, and runs nothing in it."""

import io
import os
import re
from pathlib import Path

import pandas as pd

from puutils.tables.cells import HABIT

_FORMULA_STARTS = tuple("=+-@＝＋－＠")
_CONTROL = re.compile(r"[\0-\x08\x0b\x0c\x0e-\x1f]")  # no workbook can hold these


def write_table(
    table: pd.DataFrame,
    path: str | os.PathLike[str],
    *,
    like: pd.DataFrame | None = None,
) -> None:
    """Save a table, without its index, as a workbook or as CSV.

    A path that ends in .xlsx gives a workbook (with the extra ``excel``) in which all
    text stays text, be it ``=1+1`` or ``00123``. Any other gives CSV, in UTF-8 with
    the byte-order mark that Excel expects. There, text that starts with ``=``, ``+``,
    ``-`` or ``@`` gets an apostrophe in front, so that it is not run as a formula; but
    a spreadsheet that opens CSV takes ``00123`` for 123.

    Parameters
    ----------
    table : pandas.DataFrame
        What to save.
    path : path
        The file, which is replaced if it exists. Missing folders are made.
    like : pandas.DataFrame, optional
        A table from :func:`read_table`, whose delimiter and decimal mark to use. The
        default is the comma and the point.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> import pandas as pd
    >>> from puutils.tables import write_table
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "ranked.csv")
    ...     write_table(pd.DataFrame({"id": ["=1+1"], "score": [-0.5]}), path)
    ...     path.read_text("utf-8-sig").splitlines()
    ['id,score', "'=1+1,-0.5"]
    """
    file = Path(path).expanduser()
    file.parent.mkdir(parents=True, exist_ok=True)
    if file.suffix.lower() == ".xlsx":
        file.write_bytes(_workbook(table))
        return
    dialect = {} if like is None else like.attrs
    delimiter = dialect.get("delimiter", ",")
    safe = table.rename(columns=_as_text)
    for i, dtype in enumerate(table.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            safe.isetitem(i, table.iloc[:, i].astype(object).map(_as_text))
    safe.to_csv(
        file,
        sep=delimiter,
        decimal=dialect.get("decimal", HABIT.get(delimiter, ".")),
        float_format="%.15g",
        index=False,
        encoding="utf-8-sig",
        lineterminator="\r\n",
    )


def _workbook(table: pd.DataFrame) -> bytes:
    writer = pd.ExcelWriter(buffer := io.BytesIO(), engine="openpyxl")
    shown = table.rename(columns=_printable).astype(object).map(_printable)
    shown.to_excel(writer, index=False, freeze_panes=(1, 0))
    for row in writer.book.active:
        for cell in row:
            if cell.value and isinstance(cell.value, str):
                cell.data_type, cell.number_format = "s", "@"
    writer.close()
    return buffer.getvalue()


def _printable(cell: object) -> object:
    return _CONTROL.sub("\ufffd", cell) if isinstance(cell, str) else cell


def _as_text(cell: object) -> object:
    if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS):
        return "'" + cell
    return cell
