"""Fills the templates."""

from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from copytrail.server.submissions import stamp
from copytrail.views import labels

_templates = Environment(
    loader=PackageLoader("copytrail.server.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    finalize=lambda value: labels.for_page(value) if type(value) is str else value,
)
_templates.filters |= {
    "percent": labels.percent,
    "counted": labels.counted,
    "time": lambda seconds: stamp(seconds)[:16].replace("T", " "),
}


def page(request: Request, template: str, status: int = 200, **values: Any) -> HTMLResponse:
    known = {name: getattr(request.state, name, None) for name in ("user", "csrf")}
    return HTMLResponse(_templates.get_template(template).render(**known, **values), status)


def go_to(path: str) -> RedirectResponse:
    return RedirectResponse(path, 303)
