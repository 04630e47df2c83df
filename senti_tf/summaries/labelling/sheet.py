"""A sample as a workbook that is easy to label."""

import io
from typing import IO

import openpyxl
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from senti_tf.tables.results import find_results
from senti_tf.tables.scored import ScoredBatch
from senti_tf.tables.writers.xlsx import write_xlsx

_NARROWEST, _WIDEST, _LONGEST_LIST = 12, 70, 255  # in characters; the last is Excel's limit


def write_sheet(drawn: ScoredBatch, classes: list[str], file: IO[bytes]) -> None:
    """Long cells wrap, and the last column has a drop-down of `classes`."""
    write_xlsx([drawn], plain := io.BytesIO())
    workbook = openpyxl.load_workbook(plain)
    sheet, wrapped = workbook.active, Alignment(wrap_text=True, vertical="top")
    # Whoever sees the model's answer tends to agree with it, and then corrects nothing.
    results = find_results(drawn.batch.cells.column_names)
    hidden = {name for usual, names in results.items() if usual != "topic" for name in names}
    for number, column in enumerate(sheet.iter_cols(), 1):
        letter, longest = get_column_letter(number), max(len(str(c.value)) for c in column)
        sheet.column_dimensions[letter].width = min(_WIDEST, max(_NARROWEST, longest + 2))
        sheet.column_dimensions[letter].hidden = column[0].value in hidden
        column[0].font = Font(bold=True)
        for cell in column:
            cell.alignment = wrapped
    choices = ",".join(classes).replace('"', '""')
    if len(choices) <= _LONGEST_LIST and not any("," in name for name in classes):
        menu = DataValidation("list", f'"{choices}"', allow_blank=True, showErrorMessage=True)
        menu.add(f"{letter}2:{letter}{len(drawn) + 1}")
        sheet.add_data_validation(menu)
    workbook.save(zipped := io.BytesIO())
    file.write(zipped.getbuffer())
