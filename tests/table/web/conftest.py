import pytest

pytest.importorskip("fastapi", reason="needs the extra `web`")

from tests.table.web.serving import serving


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("runs")) as running:
        yield running
