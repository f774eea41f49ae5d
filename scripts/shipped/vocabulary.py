"""Which words the reviews models know, and which of those must carry no sentiment."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from scripts.shipped import teachers
from scripts.shipped.corpus import Corpus

LISTS = Path(__file__).parent / "lists"
EMOJI = {
    **dict.fromkeys("😀😃😄😁😊🙂☺😍🥰😘😋😎🤩🥳😂🤣😆👍👌👏🙌💯🔥🎉✨⭐🌟❤♥💕💖💙💚💜✅", 2.5),
    **dict.fromkeys("😞😔😟😕🙁☹😣😖😫😩😢😭😤😠😡🤬🤢🤮😒🙄😴🥱👎💩💔❌🤦", -2.5),
    **dict.fromkeys("😐😶🤔🤷🍕🍔🍣🍜🍰☕📱💻🎬🎥📚", 0.0),
}


@dataclass
class Vocabulary:
    """`words` have learned vectors. `neutral` ones are known too, but their vectors are zero."""

    words: list[str]
    neutral: list[str]
    counts: Counter[str]

    def silencing(self, more: set[str]) -> Vocabulary:
        """The same vocabulary, with more of it neutral."""
        words = [word for word in self.words if word not in more]
        return Vocabulary(words, sorted({*self.neutral, *more}), self.counts)


def choose(corpus: Corpus, cache: Path) -> Vocabulary:
    """Admit a word only on evidence that it is written in lower case, which keeps names out."""
    ranks = teachers.word_ranks(cache)
    counts = Counter(w for rows in corpus.sources.values() for row in rows for w in row.words)
    # A capital says little at the start of a sentence, so count words that follow another.
    inside = Counter(re.findall(r"(?<=[a-z,] )[A-Za-z]+\b", "\n".join(set(corpus.cased))))

    def is_name(word: str) -> bool:
        lower, capital = inside[word], inside[word.capitalize()]
        if lower >= 3 and lower > 2 * capital:
            return False
        if word in corpus.lexicon and word in ranks:
            return False
        if word.capitalize() in ranks:
            return ranks[word.capitalize()] < ranks.get(word, len(ranks) * 2)
        return capital > lower and word not in ranks and word not in corpus.lexicon

    candidates = _without_fragments({w for w in ranks if w.islower() and len(w) > 2}, counts)
    candidates |= {word for word in corpus.lexicon if word.isalpha() and word.islower()}
    candidates |= {word for word in inside if word.islower() and counts[word]}
    candidates |= {word for word in counts if word.isdigit() and counts[word] >= 5}
    candidates |= set(re.findall(r"[a-z]+", (LISTS / "slots.toml").read_text(encoding="utf-8")))
    names = {word for word in candidates if is_name(word)} - listed("words.txt")
    names |= {word.lower() for word in ranks if word.istitle() and len(word) > 2} - candidates
    people, left_out = listed("people.txt"), listed("left-out.txt")
    plurals = {f"{word}s" for word in people} & (candidates | names)
    neutral = ((names | plurals) - listed("words.txt")) | people
    left_out |= {f"{word}s" for word in left_out}
    words = (candidates | listed("words.txt") | EMOJI.keys()) - neutral - left_out
    by_use = sorted(words, key=lambda word: (-counts[word], word))
    return Vocabulary(by_use, sorted(neutral - left_out), counts)


def spelled_out(word: str) -> str:
    """The word as the teachers can read it: an emoji by its Unicode name."""
    return unicodedata.name(word).lower() if word in EMOJI else word


def _without_fragments(pieces: set[str], counts: Counter[str]) -> set[str]:
    """Drop pieces like "algorith", which begin a word but are neither used nor inflected."""
    beginnings = {piece[:length] for piece in pieces for length in range(len(piece))}
    return {
        piece
        for piece in pieces
        if counts[piece]
        or (piece not in beginnings and len(piece) > 4)
        or any(piece + ending in pieces for ending in ("s", "d", "ly", "ness"))
    }


def listed(name: str) -> set[str]:
    """The words of a file in lists/."""
    return set(re.sub(r"#.*", "", (LISTS / name).read_text(encoding="utf-8")).split())
