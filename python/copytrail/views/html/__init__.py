"""Self-contained pages that open offline."""

import base64
import hashlib
import html
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from copytrail.errors import InputError
from copytrail.model import VERSION
from copytrail.model.report import Failure, Report
from copytrail.model.scan import Scan
from copytrail.views import labels
from copytrail.views.html.excerpts import Budget
from copytrail.views.html.report import document_view
from copytrail.views.html.scan import scan_view

# The characters of excerpts on one page, which keep it to a few MB.
_EXCERPT_CHARACTERS = 1_500_000


def report_page(
    reports: Sequence[Report], unread: Sequence[Failure] = (), *, anonymise: bool = False
) -> str:
    """A page about one document holds no absolute path or metadata, and only excerpts."""
    if not all(report.text for report in reports):
        raise InputError("a page needs the report's text, which only to_dict(full=True) holds")
    names = labels.short_names(
        [r.document for r in reports] + [f.document for f in unread], least=1
    )
    share = _EXCERPT_CHARACTERS // max(len(reports), 1)
    return _render(
        "report",
        documents=[
            document_view(report, f"d{number}", names[report.document], anonymise, Budget(share))
            for number, report in enumerate(reports)
        ],
        unread=[
            ("A file", "not read") if anonymise else (names[f.document], f.error) for f in unread
        ],
        settings=reports[0].settings if reports else (),
    )


def scan_page(scan: Scan, *, anonymise: bool = False) -> str:
    return _render(
        "scan", settings=scan.settings, **scan_view(scan, anonymise, Budget(_EXCERPT_CHARACTERS))
    )


def framed(page: str) -> str:
    """For a notebook, whose own page must stay apart from ours."""
    style = "width:100%;height:42rem;border:1px solid #ccc"
    attributes = f'title="copytrail report" sandbox="allow-scripts" style="{style}"'
    return f'<iframe {attributes} srcdoc="{html.escape(page)}"></iframe>'


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__name__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: labels.for_page(value) if type(value) is str else value,
    )
    environment.filters.update(percent=labels.percent, counted=labels.counted)
    return environment


def _render(page: str, **view: Any) -> str:
    folder = files(__name__) / "templates"
    style, script = ((folder / name).read_text("utf-8") for name in ("page.css", f"{page}.js"))
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return (
        _environment()
        .get_template(f"{page}.html")
        .render(
            style=Markup(style),
            script=Markup(script),
            script_hash=script_hash,
            version=VERSION,
            **view,
        )
    )
