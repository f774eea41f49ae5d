"""English contractions, spelled out so that a network sees the "not" in "isn't"."""

_NEGATED_VERBS = "is are was were do does did has have had could should would must might need"
_IRREGULAR = {
    "can't": "can not",
    "cannot": "can not",
    "won't": "will not",
    "shan't": "shall not",
    "ain't": "is not",
    "let's": "let us",
    "y'all": "you all",
}
_ENDINGS = {"n't": "not", "'m": "am", "'re": "are", "'ve": "have", "'ll": "will", "'d": "would"}

# After these "'s" means "is". After any other word it is taken for a possessive, and dropped.
_TAKES_IS = frozenset({"it", "he", "she", "that", "there", "here", "what", "who", "where", "how"})

# Recognised without the apostrophe too. Those that then spell an everyday word are left out:
# its, ill, id, well, were, wed, hell, shell, shed, lets.
_UNMISTAKABLE = (
    "can't won't shan't ain't y'all i'm i've you're you've you'll you'd we've they're they've "
    "they'll they'd he's she's it'll that's there's here's what's who's where's "
    "could've should've would've must've might've"
)
_WITH_APOSTROPHE = {
    word.replace("'", ""): word
    for word in [*_UNMISTAKABLE.split(), *(f"{verb}n't" for verb in _NEGATED_VERBS.split())]
}


def expand(word: str) -> list[str]:
    """The words that one lower-case word stands for: "isnt" gives ["is", "not"]."""
    word = _WITH_APOSTROPHE.get(word, word)
    if "'" not in word and word not in _IRREGULAR:
        return [word]
    endings: list[str] = []
    for _ in range(2):  # "shouldn't've" has two
        if word in _IRREGULAR:
            break
        for ending, meaning in _ENDINGS.items():
            if word.endswith(ending):
                word = word.removesuffix(ending)
                endings.insert(0, meaning)
                break
    if word in _IRREGULAR:
        return _IRREGULAR[word].split() + endings
    if word.endswith("'s"):
        word = word.removesuffix("'s")
        if word in _TAKES_IS:
            endings.insert(0, "is")
    return [word, *endings] if word else endings
