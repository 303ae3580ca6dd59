"""The networks in plain NumPy, one sentence at a time, with a function for each equation.

Read basics.py, cells.py and attention.py first, and then recurrent.py or transformer.py.
`w` is a dictionary of weights. `see(name, value)` gives the value back: it is there so that a
caller can record or replace it (activations.py).
"""
