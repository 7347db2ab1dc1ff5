"""Self-contained HTML pages: no script, and nothing fetched."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined


def render_page(template: str, **values: Any) -> str:
    """A template extends `page.html`. Every value is escaped, unless it is `Markup`."""
    page = _environment().get_template(template).render(values)
    # JSON input can carry a lone surrogate, which UTF-8 cannot.
    return page.encode(errors="replace").decode()


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("eval.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["percent"] = lambda share: "–" if share is None else f"{share:.0%}"
    environment.filters["thousands"] = "{:,}".format
    return environment
