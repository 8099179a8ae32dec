"""Workbooks written part by part, in forms that no library would save."""

import zipfile
from itertools import repeat

MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def text_row(*texts, more=""):
    cells = "".join(f'<c t="inlineStr"><is><t>{text}</t></is></c>' for text in texts)
    return f"<row>{cells}{more}</row>"


def one_long_note(rows):
    """A statement whose rows all point at one text of 32,000 characters."""
    row = text_row("BJ-1", "1", "5.00", more='<c t="s"><v>0</v></c>')
    header = text_row("table", "round", "amount", "note")
    return {"rows": [header, *repeat(row, rows)], "texts": ["x" * 32_000]}


def write_workbook(path, rows, texts=(), sheets=1):
    listed = "".join(f'<sheet name="S{n}" sheetId="{n + 1}" r:id="a"/>' for n in range(sheets))
    link = f'<Relationship Id="a" Type="{LINKS}/worksheet" Target="worksheets/sheet1.xml"/>'
    book = f'<Relationship Id="a" Type="{LINKS}/officeDocument" Target="xl/workbook.xml"/>'
    shared = "".join(f"<si><t>{text}</t></si>" for text in texts)
    contents = f'<workbook {MAIN} xmlns:r="{LINKS}"><sheets>{listed}</sheets></workbook>'
    parts = {
        "_rels/.rels": f"<Relationships>{book}</Relationships>",
        "xl/workbook.xml": contents,
        "xl/_rels/workbook.xml.rels": f"<Relationships>{link}</Relationships>",
        "xl/sharedStrings.xml": f"<sst {MAIN}>{shared}</sst>",
        "xl/worksheets/sheet1.xml": (
            f"<worksheet {MAIN}><sheetData>{''.join(rows)}</sheetData></worksheet>"
        ),
    }
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, xml in parts.items():
            archive.writestr(name, xml)
    return path
