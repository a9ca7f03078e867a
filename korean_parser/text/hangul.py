"""The letters inside a Hangul syllable."""


def final_consonant(syllable: str) -> int:
    """0 for an open syllable, 1 to 27 for its final consonant, and -1 if it is not Hangul."""
    return (ord(syllable) - ord("가")) % 28 if "가" <= syllable <= "힣" else -1
