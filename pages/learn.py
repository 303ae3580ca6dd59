"""A guided tour: at each stop, predict what a model will do, then watch it."""

from ui.learn import attention, decoding, networks
from ui.learn.state import LearnState
from ui.learn.stop import show_tour
from ui.navigation import begin_page

begin_page("Learn", "Nine stops. Read, predict, and let a real model answer.", LearnState)
show_tour([*networks.STOPS, *attention.STOPS, *decoding.STOPS])
