"""A lecture in slides: on each, predict what a model will do, and then watch it."""

from ui.learn.deck import show_deck
from ui.learn.state import LearnState
from ui.navigation import begin_page

begin_page("Learn", "Predict what a real model will do, and then let it answer.", LearnState)
show_deck()
