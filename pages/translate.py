"""The front door: a translation, where it attended, and each step from the inside."""

from ui.navigation import begin_page, rerun_alone
from ui.state import current
from ui.translation.layout import show_page
from ui.translation.state import TranslateState

begin_page(
    "Translate",
    "A real network translates your sentence. In a heatmap, each row's blue cell is the word that "
    "it looked at while writing that row's word.",
    TranslateState,
    tour=True,
)
rerun_alone(show_page, unless=lambda: current(TranslateState).view == "explain")
