"""Self-contained pages that open offline."""

import base64
import hashlib
import html
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from copytrail.errors import InputError
from copytrail.model import VERSION
from copytrail.model.report import Failure, Report
from copytrail.model.scan import AuthorRow, Scan
from copytrail.views import labels
from copytrail.views.excerpts import Budget
from copytrail.views.html.report import document_view
from copytrail.views.html.scan import scan_view
from copytrail.views.names import file_name, short_names

# The characters of excerpts on one page, which keep it to a few MB.
_EXCERPT_CHARACTERS = 1_500_000
_STYLES = {"report": ("page.css",), "scan": ("page.css", "scan.css")}
_SCRIPTS = {
    "report": ("score.js", "document.js", "report.js"),
    "scan": ("score.js", "document.js", "scan.js"),
}
_NO_TEXT = "a page needs the report's text, which only to_dict(full=True) holds"


def report_page(
    reports: Sequence[Report],
    unread: Sequence[Failure] = (),
    *,
    anonymise: bool = False,
    dismissed: Mapping[str, Any] | None = None,
) -> str:
    """A page about one document holds no absolute path, and only excerpts of its sources.

    `dismissed` has a reader's earlier choices for that one, by the findings' labels.
    """
    names = short_names([r.document for r in reports] + [f.document for f in unread], least=1)
    if len(reports) == 1:
        names[reports[0].document] = file_name(reports[0].document)
    causes = [("A file", "not read") if anonymise else (names[f.document], f.error) for f in unread]
    return _reports_page(reports, names, causes, anonymise, "", dismissed)


def author_pages(scan: Scan) -> Iterator[tuple[AuthorRow, str]]:
    reports = {report.document: report for report in scan.reports}
    if scan.documents and not reports:
        raise InputError(_NO_TEXT)
    for row in scan.authors:
        names = {name: file_name(name) for name in row.documents}
        causes = [(file_name(failure.document), failure.error) for failure in row.unread]
        own = [reports[name] for name in row.documents]
        yield (
            row,
            _reports_page(
                own,
                names,
                causes,
                True,
                file_name(row.author) if row.author in names or not own else row.author,
            ),
        )


def _reports_page(
    reports: Sequence[Report],
    names: dict[str, str],
    unread: list[tuple[str, str]],
    anonymise: bool,
    author: str,
    dismissed: Mapping[str, Any] | None = None,
) -> str:
    if not all(report.text for report in reports):
        raise InputError(_NO_TEXT)
    share = _EXCERPT_CHARACTERS // max(len(reports), 1)
    documents = [
        document_view(report, f"d{number}", names[report.document], anonymise, Budget(share))
        for number, report in enumerate(reports)
    ]
    if dismissed:
        documents[0]["dismissed"] = dismissed
    settings = reports[0].settings if reports else ()
    return _render("report", documents=documents, unread=unread, settings=settings, author=author)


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


@cache
def _assets(page: str) -> dict[str, str]:
    folder = files(__name__) / "templates"
    style, script = (
        "".join((folder / name).read_text("utf-8") for name in names)
        for names in (_STYLES[page], _SCRIPTS[page])
    )
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return {"style": Markup(style), "script": Markup(script), "script_hash": script_hash}


def _render(page: str, **view: Any) -> str:
    template = _environment().get_template(f"{page}.html")
    return template.render(version=VERSION, **_assets(page), **view)
