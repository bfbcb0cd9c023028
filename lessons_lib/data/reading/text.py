"""Read the table in some text, and say what was left out."""

import re
from itertools import takewhile

import pandas as pd

from lessons_lib.data.reading import extras
from lessons_lib.data.reading.body import Body
from lessons_lib.data.reading.columns import with_types
from lessons_lib.data.reading.header import distinct, find_header, join_names
from lessons_lib.data.reading.lines import Options, rows_of, tidy
from lessons_lib.errors import LessonsError

Reading = tuple[pd.DataFrame, list[str]]  # A table, and a phrase for each thing left out of it


def read_text_table(text: str, options: Options) -> Reading:
    text, sep = tidy(text, options.sep)
    options = options._replace(sep=sep)
    shape, header, above = find_header((r for r in rows_of(text, sep) if r.filled), options.header)
    rows = [row for row in shape.rows if row.line > above]
    if all(header and row.cells == header[0].cells for row in rows):
        raise LessonsError(f"Line {shape.rows[-1]} has no rows of data below it. Save it again.")
    names = join_names(header) if header else [""] * len(rows[0].cells)
    from_r = all(row.text.startswith('"') for row in header + rows[:1])
    counted = sep != "," and all(row.cells[0] == str(i) for i, row in enumerate(rows, 1))
    if (from_r or counted) and all(row.cell(len(names)) for row in rows):
        names.insert(0, "")  # R's write.table has no name for its row names.
    sample = [[row.cell(i) for row in rows] for i in range(len(names))]
    body = Body(text, options, above, sample)

    top = takewhile(lambda row: row.line <= above, rows_of(text, sep))
    body.leave_out(titles := [r for r in top if r.filled and r not in header], "above the data")
    body.leave_out(extras.repeats(body, names), "repeating the names")
    other = extras.second_table(body, shape)
    if options.header is None and (
        other or (header and titles[2:] and extras.is_table(titles, shape))
    ):
        raise LessonsError(
            f"It seems to hold a second table, from line {other or header[0]}. Pass the line of "
            f"the names that you want, such as header={(other or header[0]).line}. If it is all "
            "one table, correct that line."
        )
    body.leave_out(extras.below(body, shape, other), "below the data")
    for row in map(body.row, body.cells.iloc[:, len(names) :].dropna(how="all").index):
        for cell in filter(None, row.cells[len(names) :]):
            raise LessonsError(
                f"Line {row} has more cells than the header's {len(names)}, so {cell!r} has no "
                f"column. Put quotation marks round any cell that contains {sep!r}, name the "
                "extra column, or pass sep= or header=."
            )

    def typed() -> pd.DataFrame:
        na_is_a_gap = sum("NA" in cells for cells in sample) > 1 or (from_r and '"NA"' not in text)
        cells = body.cells.iloc[:, : len(names)].set_axis(distinct(names), axis="columns")
        return with_types(cells, options, body.marks, na_is_a_gap)

    if totals := extras.summary_lines(table := typed()):
        body.leave_out(list(map(body.row, totals)), "summing up other rows")
        table = typed()  # Without "Total", a column may be numbers.
    unnamed = [c for c, name in zip(table, names, strict=True) if re.match("$|Unnamed: 0", name)]
    table = table.drop(columns=[label for label in unnamed if table[label].isna().all()])
    for label in takewhile(unnamed.__contains__, table.columns[:-1]) if header else ():
        if extras.are_row_numbers(table[label], from_r, alone=table.shape[1] == 2):
            body.left_out.append(f"an unnamed column of row numbers, from {table[label].iloc[0]}")
            del table[label]
    return table.reset_index(drop=True), body.left_out
