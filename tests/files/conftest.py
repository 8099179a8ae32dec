import openpyxl
import pytest


@pytest.fixture
def saved(tmp_path):
    """Saves text, bytes, or a workbook's sheets by name, and gives the path."""

    def save(content):
        path = tmp_path / "file"
        if isinstance(content, dict):
            book = openpyxl.Workbook()
            book.remove(book.active)
            for name, rows in content.items():
                sheet = book.create_sheet(name)
                for row in rows:
                    sheet.append(row)
            book.save(path)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save
