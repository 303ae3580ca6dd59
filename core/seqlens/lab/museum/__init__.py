"""Eight small models, each trained or run with one classic bug. recipes/museum.py makes them."""
