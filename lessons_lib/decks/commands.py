"""The command that exports decks."""

from pathlib import Path

import click

from lessons_lib.options import PATH, course_option, notebooks_argument, out_option


@click.command()
@notebooks_argument
@course_option
@out_option("slides/build")
@click.option("--answers", is_flag=True, help="Follow each exercise and question with its answer.")
@click.option("--handout", is_flag=True, help="For students: no notes and no answers.")
@click.option("--core", is_flag=True, help="Only the slides of the lecture plan.")
@click.option("--pdf", is_flag=True, help="Also write a PDF. Needs Chromium or Chrome.")
@click.option("--pptx", is_flag=True, help="Also write a PowerPoint file.")
@click.option("--template", type=PATH, metavar="FILE", help="A .pptx or .potx to make it in.")
@click.option("--execute", is_flag=True, help="Rerun the notebooks first.")
def slides(
    notebooks: tuple[Path, ...],
    course: Path | None,
    out: Path,
    answers: bool,
    handout: bool,
    core: bool,
    pdf: bool,
    pptx: bool,
    template: Path | None,
    execute: bool,
) -> None:
    """Export slide decks: the course's, or one for each NOTEBOOK."""
    from lessons_lib.decks.export import export_decks
    from lessons_lib.decks.plan import Edition, plan_decks

    decks = plan_decks(course, notebooks, Edition(core=core, answers=answers, handout=handout))
    for path in export_decks(decks, out, pdf=pdf, pptx=pptx, template=template, execute=execute):
        click.echo(f"Wrote {path}")
