"""What we borrow from pretrained models: word vectors, soft labels and a list of words.

PyTorch and Transformers are imported only when the cache lacks an answer.
"""

import json
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

MEANING = "sentence-transformers/all-mpnet-base-v2"
WORD_MEANING = "sentence-transformers/all-MiniLM-L6-v2"
SENTIMENT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
WORD_LIST = "openai-community/gpt2"
BATCH = 128

Rows = NDArray[np.float32]


def meanings(texts: Sequence[str], cache: Path) -> Rows:
    """MPNet's vector for each text: (texts, 768), rows of length 1."""
    return _mean_states(MEANING, texts, cache / "mpnet.npz")


def word_meanings(words: Sequence[str], cache: Path) -> Rows:
    """MiniLM's vector for each word: (words, 384), rows of length 1."""
    return _mean_states(WORD_MEANING, words, cache / "minilm.npz")


def whole_words(cache: Path) -> list[str]:
    """The words that MiniLM reads as one piece, in lower case."""
    path = cache / "vocab.txt"
    if not path.exists():
        import_module("huggingface_hub").hf_hub_download(WORD_MEANING, path.name, local_dir=cache)
    pieces = path.read_text(encoding="utf-8").split()
    return [piece for piece in pieces if piece.isascii() and piece.isalpha()]


def _mean_states(name: str, texts: Sequence[str], path: Path) -> Rows:
    def mean_state(output: Any, mask: Any) -> Any:
        return (output.last_hidden_state.float() * mask[..., None]).sum(1)

    rows = _cached(path, texts, lambda new: _run(name, "AutoModel", mean_state, new))
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True))


def sentiments(texts: Sequence[str], cache: Path) -> Rows:
    """DistilBERT's log-odds that each text is positive: (texts,)."""

    def logits(output: Any, _mask: Any) -> Any:
        return output.logits.float()

    head = "AutoModelForSequenceClassification"
    rows = _cached(cache / "sentiments.npz", texts, lambda new: _run(SENTIMENT, head, logits, new))
    return rows[:, 1] - rows[:, 0]


def word_ranks(cache: Path) -> dict[str, int]:
    """GPT-2's whole words with their case kept. A lower rank is a commoner word."""
    path = cache / "vocab.json"
    if not path.exists():
        import_module("huggingface_hub").hf_hub_download(WORD_LIST, path.name, local_dir=cache)
    pieces: dict[str, int] = json.loads(path.read_text(encoding="utf-8"))
    return {
        piece[1:]: rank
        for piece, rank in pieces.items()
        if piece[0] == "Ġ" and piece[1:].isascii() and piece[1:].isalpha()  # Ġ starts a word
    }


def _cached(path: Path, texts: Sequence[str], compute: Callable[[list[str]], Rows]) -> Rows:
    known: dict[str, Rows] = {}
    if path.exists():
        with np.load(path) as stored:
            known = dict(zip(json.loads(stored["texts"].tobytes()), stored["rows"], strict=True))
    if new := sorted(set(texts) - known.keys()):
        known.update(zip(new, compute(new), strict=True))
        path.parent.mkdir(parents=True, exist_ok=True)
        names = np.frombuffer(json.dumps(list(known)).encode(), np.uint8)
        np.savez(path, texts=names, rows=np.array(list(known.values())))
    return np.array([known[text] for text in texts])


def _run(name: str, head: str, read: Callable[[Any, Any], Any], texts: list[str]) -> Rows:
    torch, transformers = import_module("torch"), import_module("transformers")
    tokeniser = transformers.AutoTokenizer.from_pretrained(name)
    model = getattr(transformers, head).from_pretrained(name).to(torch.bfloat16).eval()
    order = np.argsort([len(pieces) for pieces in tokeniser(texts)["input_ids"]], kind="stable")
    rows = []
    with torch.inference_mode():
        for start in range(0, len(order), BATCH):
            chunk = [texts[i] for i in order[start : start + BATCH]]
            batch = tokeniser(chunk, padding=True, truncation=True, return_tensors="pt")
            output = model(input_ids=batch["input_ids"], attention_mask=batch["attention_mask"])
            rows.append(read(output, batch["attention_mask"]).numpy())
    return np.asarray(np.concatenate(rows)[np.argsort(order)])
