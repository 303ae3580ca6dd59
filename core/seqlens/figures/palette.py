"""One colour-blind-safe palette (after Okabe and Ito) that reads on light and dark alike."""

BLUE = "#2a7fde"
ORANGE = "#e69f00"
GREEN = "#009e73"
VERMILION = "#d55e00"
PURPLE = "#cc79a7"
SKY = "#56b4e9"
OLIVE = "#a8a032"
GREY = "#8a8f98"
SERIES = (BLUE, ORANGE, GREEN, VERMILION, PURPLE, SKY, OLIVE, GREY)

SCHEDULE_COLOURS = {
    "always": BLUE,
    "never": VERMILION,
    "constant": GREEN,
    "cutoff": PURPLE,
    "linear": ORANGE,
    "exponential": SKY,
    "inverse-sigmoid": OLIVE,
}
_BEAM_COLOURS = {1: ORANGE, 2: GREEN, 3: SKY, 4: OLIVE, 5: BLUE, 10: PURPLE, 20: VERMILION}


def beam_colour(width: int) -> str:
    return _BEAM_COLOURS.get(width, GREY)


def translucent(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity:g})"
