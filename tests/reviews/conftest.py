"""Every review in these tests is model-written."""

import pytest


@pytest.fixture
def write(tmp_path):
    """Write text or bytes to a file, and give its path."""

    def write(content, name="reviews.csv", encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write


@pytest.fixture
def bodies():
    return lambda reviews: [body for batch in reviews.batches(1000) for body in batch.bodies]
