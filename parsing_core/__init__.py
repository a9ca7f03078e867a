"""What the parser and the chunker both need: files, batches, training, saving and downloads."""
