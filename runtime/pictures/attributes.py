"""What can be asked about a picture, and the other words that count as each answer."""

# {} is a phrase such as "the flag of country B". No wording holds a colour word, even inside another word.
QUESTIONS: dict[str, tuple[str, ...]] = {
    "main_colour": (
        "Which colour covers the largest area of {}?",
        "Which colour takes up the most space in {}?",
        "What is the main colour, by area, of {}?",
    ),
    "design_colour": (
        "Leaving aside the background, what colour is the design in {}?",
        "What colour is the design that is set on the plain background of {}?",
    ),
    "top_band": (
        "What colour is the top band of {}?",
        "What is the colour of the uppermost horizontal band of {}?",
        "Which colour is the horizontal band at the top of {}?",
    ),
    "middle_band": (
        "What colour is the middle band of {}?",
        "What is the colour of the central band of {}?",
    ),
    "bottom_band": (
        "What colour is the bottom band of {}?",
        "What is the colour of the lowest horizontal band of {}?",
        "Which colour is the horizontal band at the bottom of {}?",
    ),
    "left_band": (
        "What colour is the leftmost vertical band of {}?",
        "Which colour is the vertical band at the left edge of {}?",
    ),
    "right_band": (
        "What colour is the rightmost vertical band of {}?",
        "Which colour is the vertical band at the right edge of {}?",
    ),
}

COLOUR_ALIASES: dict[str, tuple[str, ...]] = {
    "red": ("crimson", "scarlet", "dark red", "bright red"),
    "orange": ("saffron",),
    "yellow": ("gold", "golden", "golden yellow"),
    "green": ("dark green", "light green", "emerald green"),
    "blue": ("light blue", "dark blue", "sky blue", "royal blue", "navy", "navy blue", "azure"),
    "purple": ("violet",),
    "black": (),
    "white": (),
}
