"""What the parser and the chunker both need: files, batches, training, saving and downloads."""

import os

__version__ = "0.4.0"
PathLike = str | os.PathLike[str]


class InputError(ValueError):
    """Something that the user gave cannot be used. The message says where, why and what to do."""
