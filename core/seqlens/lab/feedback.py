"""A report as text for a terminal, and as HTML for a page. What a student wrote stays text."""

from collections.abc import Iterator
from html import escape
from typing import Any

from seqlens.figures.standalone import document, embedded_view
from seqlens.lab.pictures import side_by_side
from seqlens.lab.results import Report, Result, Reward

MARKS = {"passed": "✓", "wrong": "✗", "crashed": "✗", "stopped": "✗", "not begun": "·"}


def headline(report: Report) -> str:
    return f"{report.passed} of {len(report.results)} exercises pass."


def result_text(result: Result) -> str:
    """The feedback on one exercise as text, without its heading."""
    parts = [result.message, _mistake(result), *map(str, result.pictures), _details(result)]
    return "\n".join(filter(None, parts))


def report_lines(report: Report) -> Iterator[str]:
    yield from report.problems
    for result in report.results:
        yield f"{MARKS[result.status]} {result.name}: {result.status}"
        yield from (f"    {line}" for line in result_text(result).splitlines())
    yield f"\n{headline(report)}"
    if reward := report.reward:
        yield from reward.problems
        if reward.attention:
            yield from (f"\n{reward_sentence(reward)}", str(reward.attention))
        if reward.searches:
            yield f"\n{searches_sentence(reward)}"
            yield from (f"    {found}" for found in reward.searches[0][-1])


def reward_sentence(reward: Reward) -> str:
    same = reward.translation == reward.right_translation
    verdict = (
        "So does en-fr itself." if same else f"en-fr itself writes “{reward.right_translation}”"
    )
    return (
        f"With your {', '.join(reward.used)} inside it, en-fr translates “{reward.source}” as "
        f"“{reward.translation}” {verdict}"
    )


def searches_sentence(reward: Reward) -> str:
    hers, ours = ([sorted(step) for step in search] for search in reward.searches)
    verdict = "keeps and finds just what ours does" if hers == ours else "departs from ours"
    return f"On the real model, your beam search {verdict}."


def searches_data(reward: Reward) -> dict[str, Any]:
    """What two_searches.js draws."""
    return dict(zip(("yours", "ours"), reward.searches, strict=True))


def result_html(result: Result) -> str:
    """The feedback on one exercise as HTML, without its heading."""
    details = f'<pre style="white-space:pre-wrap;font-size:13px">{escape(_details(result))}</pre>'
    return (
        _paragraph(result.message)
        + f"<p><b>{escape(_mistake(result))}</b></p>" * bool(result.mistake)
        + side_by_side(result.pictures)
        + details * bool(_details(result))
    )


def report_html(report: Report) -> str:
    parts = [f"<p><b>{headline(report)}</b></p>", *map(_paragraph, report.problems)]
    if reward := report.reward:
        parts += map(_paragraph, reward.problems)
        if reward.attention:
            parts += [_paragraph(reward_sentence(reward)), side_by_side([reward.attention])]
        if reward.searches:
            view = embedded_view("two_searches", searches_data(reward))
            parts += [_paragraph(searches_sentence(reward)), view]
    for result in report.results:
        title = f"{MARKS[result.status]} {escape(result.name)}: {result.status}"
        parts += [f'<h2 style="font-size:16px;margin:12px 0 0">{title}</h2>', result_html(result)]
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def feedback_page(report: Report, name: str) -> str:
    return document(f"Feedback on {name}", report_html(report))


def _mistake(result: Result) -> str:
    return result.mistake and f"This is a classic mistake. {result.mistake}"


def _details(result: Result) -> str:
    given = [f"{name} = {value}" for name, value in result.given.items()]
    printed = [f"It printed:\n{result.printed}"] * bool(
        result.printed and result.status != "passed"
    )
    return "\n".join([*given, *printed])


def _paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>" if text else ""
