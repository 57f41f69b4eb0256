"""The benchmarks are run seldom, so a renaming could break them unseen."""

import pytest

from bench.__main__ import PAGE, PARTS


@pytest.mark.parametrize("part", PARTS)
def test_a_part_has_its_code_and_its_place_on_the_page(part):
    assert f"<!-- {part} -->" in PAGE.read_text(encoding="utf-8")
    for module, function in (name.split(".") for name in PARTS[part].split()):
        # Only a missing peer or extra skips it, and not a missing name.
        imported = pytest.importorskip(f"bench.{module}", exc_type=ModuleNotFoundError)
        assert callable(getattr(imported, function))
