"""Taking the current model's translation as the candidate."""

from contextlib import suppress

import streamlit as st

from seqlens.errors import SeqlensError
from seqlens.evaluation.testsets import sample_set
from seqlens.metrics.worksheet_cases import CASES, FIRST_CASE
from seqlens.search.trace import Trace
from seqlens.text.sentences import split_sentences
from ui.bleu.inputs import MAX_SENTENCES, MAX_TYPED, box_values
from ui.bleu.state import BleuState
from ui.examples import opening_sentence
from ui.server.models import get_trace, get_translator
from ui.state import current, edit
from ui.widgets.controls import model_picker, search_controls, sentence_box, training_data
from ui.widgets.messages import show_error, show_note

_PROBLEM = "_bleu_problem"

# Model-written references for the sentences that the other pages open with.
_REFERENCES = {
    ("fr", "She bought a red car yesterday."): "Hier, elle a acheté une voiture rouge.",
    ("en", "Elle a acheté une voiture rouge hier."): "Yesterday she bought a red car.",
    ("ko", "She bought a red car yesterday."): "그녀는 어제 빨간 차를 샀다.",
    ("ko", "Tom ate an apple yesterday."): "톰은 어제 사과 한 개를 먹었어.",
}


def translation_controls() -> None:
    button = st.container(width="content")
    with st.popover("Source", size="small"):
        st.caption("The model and the sentence, as on the Translate page.")
        sentence_box(opening_sentence(training_data(model_picker())))
        search_controls()
    button.button("Use the model's translation", on_click=_use_translation, size="small")


def show_origin() -> None:
    """Say where the candidate came from, if it is the model's translation."""
    state = current(BleuState)
    if problem := st.session_state.pop(_PROBLEM, ""):
        show_error(problem)
    elif state.taken:
        with suppress(SeqlensError):
            traces = _translations(state)
            if "\n".join(trace.text for trace in traces) == state.cand:
                verb = "translated" + " your text, read as" * any(t.was_tidied for t in traces)
                supplied = " The reference is model-written." * state.supplied
                show_note(f"{state.model} {verb} “{' '.join(t.source for t in traces)}”{supplied}")


def _use_translation() -> None:
    state = current(BleuState)
    try:
        traces = _translations(state)
    except SeqlensError as error:
        st.session_state[_PROBLEM] = str(error)
        return
    references, supplied = tuple(filter(None, state.texts[1:])), False
    # The user's own references stay. Those of a case would be of another sentence.
    if state.supplied or references in [(), *(case.references for case in CASES.values())]:
        languages = training_data(state.model).languages
        references = _known_references([trace.source for trace in traces], languages)
        supplied = bool(references)
    stage = FIRST_CASE.stage if len(traces) == 1 and state.stage == "corpus" else state.stage
    boxes = box_values("\n".join(trace.text for trace in traces), references)
    edit(**boxes, line=1, stage=stage, taken=True, supplied=supplied)


def _translations(state: BleuState) -> list[Trace]:
    translator = get_translator(state.model)
    text = opening_sentence(translator.model.data) if state.text is None else state.text
    reader = translator.verbatim if state.as_typed else translator
    return [get_trace(reader, sentence, state.settings) for sentence in _sources(text)]


def _sources(text: str) -> list[str]:
    sources = split_sentences(text) if len(text) <= MAX_TYPED else []
    if not 0 < len(sources) <= MAX_SENTENCES:
        raise SeqlensError(f"Under Source, type 1 to {MAX_SENTENCES} sentences to translate.")
    return sources


def _known_references(sources: list[str], languages: tuple[str, str]) -> tuple[str, ...]:
    samples = sample_set(languages)
    known = (
        {example.source: example.references[0] for example in samples.examples} if samples else {}
    )
    lines = [_REFERENCES.get((languages[1], source)) or known.get(source, "") for source in sources]
    return ("\n".join(lines),) if all(lines) else ()
