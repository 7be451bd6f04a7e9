"""Small workbooks, written directly so that they can be as odd as real ones."""

import io
import zipfile

import openpyxl


def log(count):
    rows = [[f"m{row % 3}", 7.5 * row + row % 4, "abc"[row * row % 7 % 3]] for row in range(count)]
    return [["animal", "time_s", "behaviour"], *rows]


def xlsx(rows, strays=(), empty_sheets=0):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for _ in range(empty_sheets):
        book.create_sheet()
    for sheet in book:
        for address, value in dict(strays).items():
            sheet[address] = value
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


def members(data):
    archive = zipfile.ZipFile(io.BytesIO(data))
    return {name: archive.read(name) for name in archive.namelist()}


def archived(contents, method=zipfile.ZIP_DEFLATED):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", method) as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return saved.getvalue()


def edited(data, change, member="xl/worksheets/sheet1.xml"):
    contents = members(data)
    changed = change(contents[member])
    assert changed != contents[member]
    return archived(contents | {member: changed})


def ods_cell(value, repeats=1):
    opening = f'<table:table-cell table:number-columns-repeated="{repeats}"'
    if value is None:
        return opening + "/>"
    if isinstance(value, str):
        return f'{opening} office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
    return f'{opening} office:value-type="float" office:value="{value}"/>'


def ods_row(cells, repeats=1):
    return f'<table:table-row table:number-rows-repeated="{repeats}">{cells}</table:table-row>'


def ods(rows, more_rows=""):
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    table = "".join(ods_row("".join(map(ods_cell, row))) for row in rows) + more_rows
    content = (
        "<office:document-content><office:body><office:spreadsheet>"
        f'<table:table table:name="Log">{table}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    return archived(
        {"mimetype": kind, "META-INF/manifest.xml": "<manifest:manifest/>", "content.xml": content}
    )
