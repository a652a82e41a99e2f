"""The stated limits. Each lies well above real use; input past one is refused at once."""

TOKEN_BYTES = 10_000
WINDOW = 1_000
WIDTH = 4_096
VOCABULARY = 100_000_000
WHOLE_UNIT_WORDS = 10_000
PHRASE_WORDS = 5
THREADS = 1_024
SWEEPS = 100
RESAMPLES = 1_000
EXCEL_BYTES = 200 * 2**20
CELL_CHARACTERS = 2**27
DOCUMENT_BYTES = 2**30
ARCHIVE_DEPTH = 2
ARCHIVE_MEMBERS = 1_000_000
EXPANSION = 200  # times its size, to which a file may unpack once it is past SMALL_UNPACKED
SMALL_UNPACKED = 100 * 2**20
