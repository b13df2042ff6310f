"""Small PDF files. The libraries are imported late, since every test process collects these."""

import io


def text_pdf(text, password=None):
    return _pdf(f"BT /F 12 Tf 50 700 Td ({text}) Tj ET".encode(), password=password)


def compressed_pdf(content, pages=1):
    """`content` is a page's stream, deflated already."""
    return _pdf(content, pages, is_deflated=True)


def scanned_pdf():
    from PIL import Image

    file = io.BytesIO()
    Image.new("RGB", (60, 80), "white").save(file, "PDF")
    return file.getvalue()


def _pdf(content, pages=1, *, is_deflated=False, password=None):
    from pypdf import PdfWriter
    from pypdf.generic import DictionaryObject, NameObject, StreamObject

    def entries(**values):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in values.items()})

    writer, stream, file = PdfWriter(), StreamObject(), io.BytesIO()
    stream.set_data(content)
    if is_deflated:
        stream[NameObject("/Filter")] = NameObject("/FlateDecode")
    for _ in range(pages):
        sheet = writer.add_blank_page(600, 800)
    font = entries(Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    sheet[NameObject("/Resources")] = entries(Font=entries(F=font))
    sheet[NameObject("/Contents")] = writer._add_object(stream)
    if password:
        writer.encrypt(password)
    writer.write(file)
    return file.getvalue()
