"""The notes on a translation: each a reason to distrust it, in words."""

from seqlens.model.protocols import Tokenizer, TranslationModel
from seqlens.model.trained import word_counts
from seqlens.search.doubt import doubt
from seqlens.search.languages import better_reader, language_note
from seqlens.search.settings import Steering
from seqlens.search.trace import Trace
from seqlens.text.byte_pieces import BYTES
from seqlens.text.scripts import main_script
from seqlens.text.subwords import UNWRITTEN


def notes_on(trace: Trace, model: TranslationModel, script: str | None) -> list[str]:
    """The notes on a trace, by a model that reads `script`. Doubt is told only if alone."""
    notes = [_on_source(trace, model, script), _on_length(trace, model), _on_output(trace)]
    is_own = trace.steering == Steering() and trace.best.path  # no what-if, and not forced
    if is_own and not any(notes):
        notes = [doubt(trace, model.data, word_counts(model))]
    return [note for note in notes if note]


def script_of(tokenizer: Tokenizer) -> str | None:
    """The writing system of most of a tokenizer's pieces."""
    special = {*tokenizer.banned_ids, tokenizer.end_id}
    pieces = (piece for i, piece in enumerate(tokenizer.pieces) if i not in special)
    return main_script("".join(piece for piece in pieces if piece not in BYTES))


def _on_source(trace: Trace, model: TranslationModel, script: str | None) -> str | None:
    if reader := better_reader(model.data, trace.source):
        return language_note(model.data, reader)
    given = main_script(trace.source)
    lacks_pieces = trace.unfamiliar or not trace.byte_ids.isdisjoint(trace.source_ids)
    if given and script and given != script and lacks_pieces:
        return f"This is {given} script, but the model reads {script} script."
    unseen = " ".join(dict.fromkeys(trace.source_tokens[i] for i in trace.unfamiliar))
    return (
        f"The model never saw these characters, and cannot read them: {unseen}" if unseen else None
    )


def _on_length(trace: Trace, model: TranslationModel) -> str | None:
    length, usual = len(trace.source_ids) - 1, model.data.long_source
    if length <= 1.25 * usual:
        return None
    return (
        f"This sentence has {length} tokens, and 99.9% of the training sentences had "
        f"{usual} or fewer. Expect parts to be dropped or repeated."
    )


def _on_output(trace: Trace) -> str | None:
    if not trace.best.finished:
        steps = trace.settings.max_steps
        return f"No hypothesis ended within {steps} steps, so this one is cut off."
    if trace.text.count(UNWRITTEN) > trace.source.count(UNWRITTEN):
        return (
            f"{UNWRITTEN}, or <unk> in a picture, marks a character that the model could not write."
        )
    return None
