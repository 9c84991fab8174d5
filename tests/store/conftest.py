from contextlib import closing

import pytest

from sayso.store.database import Database


@pytest.fixture
def database(tmp_path):
    with closing(Database(tmp_path / "sayso.db")) as database:
        yield database
