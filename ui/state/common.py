"""The parts that several pages' records are made of."""

from typing import Annotated, Any, ClassVar, Self

from pydantic import Field

from seqlens.model.config import DEFAULT_MODEL
from seqlens.model.wrapped import python_files
from seqlens.search.settings import LengthNorm, SearchSettings
from ui.state.record import BelongsTo, ViewState

MAX_PAGE_BEAM = 20
MAX_PAGE_STEPS = 300

Width = Annotated[int, Field(ge=1, le=MAX_PAGE_BEAM)]
Position = Annotated[int, Field(ge=1)]


class ModelState(ViewState):
    model: str = next(iter(python_files.offered()), DEFAULT_MODEL)  # as `seqlens app -m` asks


class SentenceState(ModelState):
    text: str | None = None  # None: the example that the page opens with for this model
    as_typed: bool = False
    whole: Annotated[bool, BelongsTo("text")] = False  # not split into sentences


class RankingState(ViewState):
    """The search's settings, but for its width."""

    steps: Annotated[int, Field(ge=1, le=MAX_PAGE_STEPS)] | None = Field(None, title="step limit")
    norm: LengthNorm = Field("length", title="normalisation")
    alpha: float = Field(1.0, ge=0, le=2, title="α")

    @property
    def settings(self) -> SearchSettings:
        return SearchSettings(max_steps=self.steps, length_norm=self.norm, alpha=self.alpha)


class SearchState(RankingState):
    beam: Width = Field(5, title="beam width")

    @property
    def settings(self) -> SearchSettings:
        return super().settings.replace(beam=self.beam)


class PairState(SentenceState):
    """A sentence with a translation that the user typed, which outlives an edit of the sentence."""

    translation_field: ClassVar[str]
    subject_fields: ClassVar[tuple[str, ...]]

    outdated: bool = False  # the translation was typed for another sentence

    def edited(self, **changes: Any) -> Self:
        view, name = super().edited(**changes), self.translation_field
        if getattr(view, name) != getattr(self, name) or not getattr(view, name):
            return view.model_copy(update={"outdated": False})
        moved_on = any(getattr(view, n) != getattr(self, n) for n in self.subject_fields)
        return view.model_copy(update={"outdated": True}) if moved_on else view
