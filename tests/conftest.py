import os

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")

import pytest  # noqa: E402
from hypothesis import settings  # noqa: E402

from parsing_core import corpora  # noqa: E402

settings.register_profile(
    "seeded", derandomize=True, max_examples=120, deadline=None, database=None
)
settings.load_profile("seeded")


@pytest.fixture
def write(tmp_path):
    def write(content, name="input.txt", encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write


@pytest.fixture
def real_corpora():
    if not os.path.isdir(os.environ.get(corpora.DATA_VARIABLE, "")):
        pytest.skip(f"{corpora.DATA_VARIABLE} does not name a folder of corpora")


@pytest.fixture
def run(main, capsys):
    """Run the command that the test file gives as `main`. Gives its output, or else its error."""

    def run(*arguments, status=0):
        assert main([*map(str, arguments)]) == status
        captured = capsys.readouterr()
        return captured.err if status else captured.out

    return run
