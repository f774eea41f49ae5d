"""How large a request may be. Past a limit comes a refusal that states it."""

from webapp.errors import Refusal

MEGABYTE = 1024 * 1024

WORDS = 300
CHARACTERS = 4_000
ROWS = 300
UNITS = 256
# So many numbers in a row are typed, listed or printed in full.
LISTED_UNITS = 64
# A sentence together with its padding.
PADDED_STEPS = 2_000
# That length times the recurrent layers’ units, each counted once for every gate.
PADDED_SUMS = 2_100_000
LAYERS = 8
# The last layer may have more units. With an output at every step, they count once for each.
OUTPUT_UNITS = 10_000
OUTPUTS = 1_000_000
DRAWN_LEVELS = 3
TEMPERATURE = 100
# The most tokens that a page lets a network write.
WRITTEN = 40
WEIGHTS = 5_000_000
SEED = 999_999
# A matrix, a vocabulary or a list of stop words, as typed.
PASTED_CHARACTERS = 400_000
CLASS_NAME_CHARACTERS = 60
# A model's vocabulary and stop words together.
LISTED_WORDS = 200_000
LISTED_BYTES = 2_000_000
# All of a model's labels together.
LABEL_CHARACTERS = 200_000
# All of a recipe's edits together. An update is one edit, with a part for each block.
EDITS = 2_000
EDIT_PARTS = 10_000
EDITED_NUMBERS = 250_000
EDIT_CHARACTERS = 3_000_000
# The pages multiply and square a run's numbers, which needs room below the largest float.
LARGEST_DRAWN = 1e150
# Packed weights and files, which travel as base64, count only towards the second.
REQUEST_BYTES = 8 * MEGABYTE
PACKED_REQUEST_BYTES = 96 * MEGABYTE
# A model file to open or import. Keras stores the optimiser too, which triples its size.
FILE_BYTES = 64 * MEGABYTE
# A file to train on.
COLUMNS = 2_000
CLASSES = 64
CLASS_CHARACTERS = 8_000
# The same on the Train page. `unrolled train` has no such limits.
TRAINING_ROWS = 50_000
UNPACKED_BYTES = 64 * MEGABYTE
# What is learned travels with each request. Borrowed words fill a trained model up to its size.
LEARNED_WEIGHTS = 50_000
TRAINED_WEIGHTS = 160_000
TRAINED_WORDS = 13_000
# Of a file, in one request.
CHARACTERS_AT_ONCE = 60_000
EPOCHS = 1_000
RATE = 1_000
CLIP = 1e6
# The long-memory task: the least and the most.
LOOP_SIZES = (0.25, 3.0)
GATE_BIASES = (-2.0, 6.0)
PINNED = 32
SLIDES = 400
RECORDED_SENTENCES = 12
RECORDED_BEATS = 300
LESSON_BYTES = 100_000
LESSON_STEPS = 40
WORKSHEET_VARIANTS = 10
# A list or a text to learn to write, on the Train page.
WRITING_CHARACTERS = 1_200_000
# A writer cannot borrow words, so one of the user's own may learn this many weights.
WRITER_WEIGHTS = 300_000


def check(count: int, limit: int, owner: str, things: str) -> None:
    """Refuse when `owner` has more `things` than the limit allows."""
    if count > limit:
        raise Refusal(f"{owner} has {count:,} {things}, and the limit is {limit:,}. Use fewer.")
