import pytest


@pytest.fixture
def table(tmp_path):
    def write(text):
        file = tmp_path / "data.csv"
        file.write_text(text, encoding="utf-8")
        return str(file)

    return write
