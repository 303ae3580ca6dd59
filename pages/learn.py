"""A lecture in stops: at each, predict what a model will do, then watch it."""

from ui.learn.lecture import show_lecture, step_on
from ui.learn.state import LearnState
from ui.navigation import begin_page

begin_page(
    "Learn",
    "Ten ideas, each the answer to the last one's problem. Predict, and let a real model answer.",
    LearnState,
    step_on,
)
show_lecture()
