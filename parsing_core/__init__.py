"""What the parser and the chunker both need: files, batches, training, saving and downloads."""

__version__ = "0.4.0"
