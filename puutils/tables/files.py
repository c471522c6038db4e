"""From a text file or a workbook to rows of cells, by libraries and within limits."""

import csv
import io
import json
import re
import warnings
import zipfile
from collections import Counter
from pathlib import Path

import pandas as pd
from bs4 import UnicodeDammit
from clevercsv.detect_pattern import pattern_score
from clevercsv.dialect import SimpleDialect

MAX_BYTES, MAX_LINE, MAX_COLUMNS, MAX_CELLS = 5 * 10**8, 10**7, 20_000, 10**8
_MARKS = "\t;|,"  # a tie goes to the earlier, since the comma may be a decimal mark
_BINARY = re.compile(r".{0,7}[\x01-\x08\x0e-\x19]")  # as .xls, .gz and Parquet start


def check_limit(count: int, limit: int, unit: str) -> None:
    if count > limit:
        raise ValueError(f"The file has {count:,} {unit}. The limit is {limit:,}.")


def decode(path: Path, encoding: str | None) -> str:
    raw = path.read_bytes()
    check_limit(max(map(len, raw.splitlines() or [b""])), MAX_LINE, "bytes in a line")
    # The first that fits is taken. Detectors that weigh the letters misread tables,
    # which are mostly digits. JSON's rule names the UTF, also where it has no mark.
    names = [encoding.lower()] if encoding else [json.detect_encoding(raw), "cp1252"]
    found = UnicodeDammit(raw or b"\n", user_encodings=names)
    content, name = found.unicode_markup or "", found.original_encoding
    fits = name in (*names, found.detector.sniffed_encoding)
    if not fits or found.contains_replacement_characters or _BINARY.match(content):
        raise ValueError(
            f"{path.name} does not read as text. Open it in your spreadsheet and save "
            "it as 'CSV UTF-8' or .xlsx, or name its encoding with encoding=."
        )
    if name == "cp1252" and not encoding:
        word = next(re.finditer(r"\b\w{0,20}[^\0-\x7f]\w*|[^\0-\x7f]|$", content))[0]
        warnings.warn(
            f"{path.name} was read as Windows-1252, which gives {word!r}. If that is "
            "garbled, name the right one, such as encoding='cp1251'.",
            stacklevel=3,
        )
    return re.sub("[\ufeff\0]", "", content).rstrip("\x1a")


def find_delimiter(content: str) -> str:
    """Return the mark that CleverCSV scores best, once a title no longer blurs it."""
    lines = re.split("[\r\n]", re.sub('"[^"]*"', "x", content[: 10**6]))
    lines = [line for line in lines if line.strip(_MARKS + " ")][:200]
    # The table starts with the commonest count of a mark, or at a wider header above.
    counts = Counter((m, line.count(m)) for m in _MARKS for line in lines if m in line)
    mark, n = max(counts, key=counts.__getitem__, default=(",", 0))
    start = next((i for i, line in enumerate(lines) if line.count(mark) == n), 0)
    table = [line for line in lines[start:] if mark in line]
    if start and any(lines[start - 1].count(m) > n for m in _MARKS if m in table[0]):
        table.append(lines[start - 1])
    sample = "\n".join(table)
    return max(_MARKS, key=lambda m: pattern_score(sample, SimpleDialect(m, "", "")))


def split(content: str, delimiter: str) -> list[list[str]]:
    lines = io.StringIO(content + "\n\0", newline=None)  # an open quote eats this end
    limit = csv.field_size_limit(2 * MAX_BYTES)
    rows = []
    try:
        for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True):
            check_limit(len(row), MAX_COLUMNS, "columns")
            rows.append(row)
    finally:
        csv.field_size_limit(limit)
    if rows.pop() != ["\0"]:
        line = len(rows) + 1
        raise ValueError(f"Line {line} opens a quotation mark that is never closed.")
    return rows


def read_sheet(path: Path, sheet: int | str) -> list[list[object]]:
    with zipfile.ZipFile(path) as archive:
        parts = {part.filename: part.file_size for part in archive.infolist()}
    if "xl/workbook.xml" not in parts:
        raise ValueError(f"{path.name} is no .xlsx workbook. Save it as one, or CSV.")
    check_limit(sum(parts.values()), MAX_BYTES, "bytes when unpacked")
    with pd.ExcelFile(path, engine="openpyxl") as file:
        for page in file.book.worksheets:
            size = (page.max_row or 0) * (page.max_column or 0)
            check_limit(size, MAX_CELLS, f"cells in the range used by {page.title!r}")
        cells = pd.read_excel(file, sheet, header=None, dtype=object, na_filter=False)
    return cells.mask(cells.isna(), "").to_numpy().tolist()
