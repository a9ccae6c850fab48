import pytest

from tests.server.conftest import serve as serve
from tests.server.hosting import UNPACED
from tests.terminal import CARDHALL, Terminal, environment


@pytest.fixture
def unpaced(home):
    home.config.mkdir()
    home.settings.write_text(UNPACED)
    return home


@pytest.fixture
def start(unpaced):
    """Starts `cardhall` on a pseudo-terminal. A variable that is `None` is left out."""

    def started(*words, **variables):
        variables = environment(unpaced.config, **variables)
        return Terminal([*CARDHALL, *words], {k: v for k, v in variables.items() if v is not None})

    return started
