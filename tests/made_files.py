"""Small files of each kind, made in the tests."""

import openpyxl


def pdf(*pages):
    """A PDF with some lines of text on each page."""
    shown = (" ".join(f"({line}) '" for line in lines) for lines in pages)
    return drawn_pdf(*(f"BT /F 12 Tf 14 TL 50 700 Td {lines} ET" for lines in shown))


def drawn_pdf(*pages):
    """A PDF with the drawing commands of each page."""
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    objects.append("<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>")
    for text in pages:
        page = "/Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>>>"
        objects.append(f"<<{page}/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(text)}>>stream\n{text}\nendstream")
    body = "".join(f"{n} 0 obj\n{text}\nendobj\n" for n, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF"


def workbook(path, sheets):
    book = openpyxl.Workbook(write_only=True)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path
