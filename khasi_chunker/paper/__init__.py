"""Tham: a BiGRU from POS tags to `POS.CHUNK` labels, and the HMMs that it is compared with."""
