import json

import pytest

from neolex.posts.read import ReadReport, read_posts
from neolex.settings import Settings


class Read:
    """What reading a source gave, in plain values."""

    def __init__(self, source, **settings):
        self.report = ReadReport()
        self.rows = [
            row for batch in read_posts(source, Settings.of(**settings), self.report) for row in batch.to_pylist()
        ]
        self.texts = [row["text"] for row in self.rows]
        self.days = [row["day"] and row["day"].isoformat() for row in self.rows]
        self.communities = [row["community"] for row in self.rows]
        self.seconds = [row["second"] for row in self.rows]
        self.ids = [row["id"] for row in self.rows]
        self.authors = [row["author"] for row in self.rows]
        self.posts = list(zip(self.texts, self.days, self.communities, strict=True))
        self.skipped = [(row.line, row.cause) for row in self.report.skipped]
        self.left_out = dict(self.report.left_out)


@pytest.fixture
def read():
    return Read


@pytest.fixture
def save(tmp_path):
    """Write bytes, text, a list as JSON Lines, or a dict as indented JSON."""

    def save(name, content):
        if isinstance(content, list):
            content = "".join(json.dumps(record) + "\n" for record in content)
        elif isinstance(content, dict):
            content = json.dumps(content, indent=2)
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def workbook(tmp_path):
    def workbook(**sheets):
        import openpyxl

        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return workbook
