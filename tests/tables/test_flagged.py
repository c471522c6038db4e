import numpy as np
import pandas as pd
import pytest

from puutils import plan_checks
from puutils.tables import FlaggedTable, read_cells

pytestmark = pytest.mark.filterwarnings("error")

ROWS = [
    f"24.{i}0;{i},5;{'ab'[i % 2] * (i > 3)};{'x' * (i < 3)}\n" for i in range(1, 13)
]


@pytest.fixture
def read(tmp_path):
    def read(rows=ROWS):
        (path := tmp_path / "table.csv").write_text(
            "id;Score;self;flag\n" + "".join(rows)
        )
        options = {"identifier": "ID", "group": "Self", "text": "id"}
        return FlaggedTable(read_cells(path), "flag", **options)

    return read


def test_a_blank_is_a_group_of_its_own(read):
    assert pd.factorize(read().groups)[0].tolist()[:7] == [0, 1, 2, 3, 4, 3, 4]


def test_saved_rows_keep_their_own_columns_and_dialect(read, tmp_path):
    read().save(tmp_path / "out.csv", [4, 0], {"score": [0.25, -1]})
    assert (tmp_path / "out.csv").read_text("utf-8-sig").splitlines() == [
        "table_row;id;Score (file);self;flag;score",
        "5;24.50;5,5;b;;0,25",
        "1;24.10;1,5;;x;-1",
    ]


@pytest.mark.parametrize("name", ["sheet.csv", "sheet.xlsx"])
def test_answers_outlast_a_new_ranking_but_not_new_flags(name, read, tmp_path):
    data, sheet, scores = read(), tmp_path / "out" / name, -np.arange(12.0)
    first = plan_checks(scores, data.s, size=3, random_state=0)
    assert np.isnan(data.check(first, sheet)[1]).all()
    data.save(sheet, first.rows[::-1], {"is_positive": ["no", "", "yes"]})
    filled = sheet.read_bytes()

    later = plan_checks(-scores, data.s, size=5, top=False, sampling="censoring")
    with pytest.warns(UserWarning, match=f"{name} comes from an earlier ranking"):
        plan, answers = data.check(later, sheet)
    assert np.array_equal(answers, [1, np.nan, 0], equal_nan=True)
    same = plan_checks(scores, data.s, size=3, sampling="censoring", random_state=0)
    assert str(plan.prior(answers)) == str(same.prior(answers))

    other = sheet.with_suffix(".csv" if name.endswith("xlsx") else ".xlsx")
    assert data.check(first, other)[1][0] == 1 and not other.exists()
    sheet.with_suffix(".npz").unlink()
    assert data.check(first, sheet)[1][0] == 1

    changed = read([*ROWS[:-1], ROWS[-1].replace(";\n", ";x\n")])
    with pytest.raises(ValueError, match="other flags"):
        changed.check(first, sheet)
    assert sheet.read_bytes() == filled

    sheet.unlink()
    for _ in range(2):
        assert np.array_equal(data.check(later, sheet)[0].rows, later.rows)


def test_a_blank_sheet_is_set_aside_for_new_settings(read, tmp_path):
    data, sheet = read(), tmp_path / "sheet.csv"
    data.check(plan_checks(np.arange(12), data.s, size=3), sheet)
    blank = sheet.read_bytes()
    with pytest.warns(UserWarning, match="no answers, and is drawn anew"):
        plan, _ = data.check(plan_checks(np.arange(12), data.s, size=5), sheet)
    assert len(plan.rows) == len(read_cells(sheet)) == 5
    assert (tmp_path / "sheet-unused.csv").read_bytes() == blank


def test_answers_are_not_moved_to_other_rows_of_a_table_without_names(tmp_path):
    def read(amounts, **options):
        flags = ["x", "x", "no", "", "", ""]
        pd.DataFrame({"amount": amounts, "flag": flags}).to_csv(path, index=False)
        return FlaggedTable(read_cells(path), "flag", **{"negative": "no"} | options)

    path, sheet = tmp_path / "table.csv", tmp_path / "sheet.csv"
    data = read(amounts := [1.5, 2.5, 3.5, 4.5, 5.5, 6.5])
    plan, _ = data.check(plan_checks(amounts, data.s, negative=data.negative), sheet)
    data.save(sheet, plan.rows, {"is_positive": "yes"})
    assert read(amounts).check(plan, sheet)[1].tolist() == [1, 1, 1]
    with pytest.raises(ValueError, match="other values of 'amount'"):
        read(amounts[::-1]).check(plan, sheet)
    with pytest.raises(ValueError, match="more known negatives"):
        read(amounts, negative=[]).check(plan, sheet)
