"""The benchmarks are run seldom, so a renaming could break them unseen."""

import sys

import pytest

from bench import __main__ as command
from bench import findings
from bench.__main__ import PAGE, PARTS
from bench.results import at_least


@pytest.mark.parametrize("part", PARTS)
def test_a_part_has_its_code_and_its_place_on_the_page(part):
    assert f"<!-- {part} -->" in PAGE.read_text(encoding="utf-8")
    for module, function in (name.split(".") for name in PARTS[part].split()):
        # Only a missing peer or extra skips it, and not a missing name.
        imported = pytest.importorskip(f"bench.{module}", exc_type=ModuleNotFoundError)
        assert callable(getattr(imported, function))


@pytest.mark.parametrize("figure", [0.8, 0.9])
def test_a_figure_below_its_floor_is_an_error_and_is_still_written(figure, monkeypatch, write):
    page = write("page.md", "<!-- one -->\n<!-- end -->\n<!-- machine -->\n<!-- end -->\n")
    monkeypatch.setattr(command, "PAGE", page)
    monkeypatch.setattr(command, "PARTS", {"one": "findings.papers"})
    monkeypatch.setattr(command, "_machine", str)
    monkeypatch.setattr(findings, "papers", lambda: [at_least("recall", figure, 0.9)])
    monkeypatch.setattr(sys, "argv", ["bench"])
    if figure < 0.9:
        with pytest.raises(SystemExit, match=r"recall: 0\.800 is not ≥ 0\.900"):
            command.main()
    else:
        command.main()
    assert f"| recall | {figure:.3f} |" in page.read_text(encoding="utf-8")
