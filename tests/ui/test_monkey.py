import pytest

from cardhall.core.language import LANGUAGES
from tests.ui.monkey import rampage


@pytest.mark.parametrize(("seed", "language"), list(enumerate(LANGUAGES)))
async def test_random_input_breaks_nothing(tmp_path, seed, language):
    seen = await rampage(tmp_path, seed, 300, language)
    assert len(seen) > 4
