"""The templates. In HTML every value is escaped, unless it is marked as markup."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from chungcheck.report.markup import latex_table, latex_text, markdown_code, markdown_table, markdown_text


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("chungcheck.report"),
        autoescape=select_autoescape(["html.jinja"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(md=markdown_text, md_code=markdown_code, tex=latex_text)
    environment.globals.update(md_table=markdown_table, tex_table=latex_table)
    return environment


def render(template: str, **values: object) -> str:
    return _environment().get_template(f"{template}.jinja").render(values)
