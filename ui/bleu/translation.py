"""Taking the current model's translation as the candidate."""

import streamlit as st

from seqlens.errors import SeqlensError
from seqlens.evaluation.testsets import sample_set
from seqlens.metrics.worksheet_cases import CASES, FIRST_CASE
from seqlens.search.settings import SearchSettings
from seqlens.text.sentences import split_sentences
from ui.bleu.inputs import MAX_SENTENCES, MAX_TYPED, fill_boxes, typed_references
from ui.controls import model_picker, search_controls, sentence_box, set_state
from ui.messages import show_error, show_note
from ui.models import get_trace, get_translator

_PROBLEM, _NOTE, _SUPPLIED = "_bleu_problem", "_bleu_note", "_bleu_supplied"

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
        model_picker()
        sentence_box()
        settings = search_controls()
    button.button("Use the model's translation", on_click=_take, args=(settings,), size="small")


def show_outcome() -> None:
    """Of the button, once."""
    if problem := st.session_state.pop(_PROBLEM, ""):
        show_error(problem)
    if note := st.session_state.pop(_NOTE, ""):
        show_note(note)


def _take(settings: SearchSettings) -> None:
    name, text = st.session_state["model"], st.session_state["text"]
    try:
        typed, translator = _sources(text), get_translator(name)
        traces = [get_trace(translator, sentence, settings) for sentence in typed]
    except SeqlensError as error:
        st.session_state[_PROBLEM] = str(error)
        return
    sources, outputs = [trace.source for trace in traces], [trace.text for trace in traces]
    verb = "translated" if sources == typed else "translated your text, read as"
    references, note = typed_references(), f"{name} {verb} “{' '.join(sources)}”"
    # The user's own references stay. Those of a case would be of another sentence.
    if references in [(), st.session_state.get(_SUPPLIED), *(c.references for c in CASES.values())]:
        references = _known_references(sources, translator.model.data.languages)
        st.session_state[_SUPPLIED] = references
        note += " The reference is model-written." * bool(references)
    fill_boxes("\n".join(outputs), references)
    set_state(line=1, **{_NOTE: note})
    if len(sources) == 1 and st.session_state.get("stage") == "corpus":
        set_state(stage=FIRST_CASE.stage)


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
