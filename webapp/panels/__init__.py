"""Views of a whole run that open on demand. Each turns a story into the values of a template."""

# Each is a module here with a `context(story)`, and a template of that name in `templates/panels/`.
PANELS = (
    "all_numbers",
    "code",
    "collapse",
    "gates",
    "ledger",
    "weights",
    "word_by_word",
    "word_map",
)
