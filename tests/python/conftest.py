import pytest
import support


@pytest.fixture(scope="session")
def world():
    return support.hills()


@pytest.fixture
def recipe(tmp_path):
    """The file of that world."""
    (tmp_path / "hills.toml").write_text(support.HILLS)
    return tmp_path / "hills.toml"
