"""Text as the search index holds it.

FTS5's `unicode61` cannot find part of a word, or a word in Chinese, and its `trigram` nothing shorter than three
characters. So a word is indexed as every run of up to four characters that starts in it: a short query is then the
prefix of a gram, and a long one is a set of grams. What that finds is checked against the text.
"""

import json
import re
import unicodedata
from functools import lru_cache
from itertools import pairwise

GRAM = 4
# Indexing more than this many characters of distinct words would hold up the server. Every search reads such a message.
MAX_INDEXED_CHARS = 100_000
_UNINDEXED = "\ue020unindexed"
# Accents, and the optional vowel signs of Hebrew and Arabic. The marks of Indic scripts are letters, and stay.
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u065f\u0670\u200c\u200d\ufe0f]")
_PLAIN = {"’": "'", "‘": "'", "“": '"', "”": '"', "ø": "o", "ł": "l", "đ": "d", "ı": "i"}
_FANCY = re.compile(f"[{''.join(_PLAIN)}]")
# The `ascii` tokeniser splits at ASCII signs, and at nothing beyond ASCII.
_SIGNS = {code: 0xE000 + code for code in range(128) if not chr(code).isalnum()}


def fold(text: str) -> str:
    """The form in which case and accents make no difference."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", _FANCY.sub(lambda match: _PLAIN[match[0]], bare))


def searchable(parts: str) -> str:
    """The words of a message, from its stored parts."""
    return "".join(
        part["text"] if part["type"] == "text" else f"\n{part['text']}\n"
        for part in json.loads(parts)
        if part["type"] in ("text", "paste")
    )


def grams(parts: str) -> str:
    words = fold(searchable(parts)).split()
    if sum(map(len, distinct := set(words))) > MAX_INDEXED_CHARS:
        return _UNINDEXED
    within = [_common_grams(word) if len(word) < 20 else _grams(word) for word in distinct]
    return " ".join([*within, *_joints(words)])


def _joints(words: list[str]) -> set[str]:
    """Where each word meets the next, without which a phrase of common words would mean reading every message."""
    return {f" {a[-2:]} {b[:2]}".translate(_SIGNS) for a, b in pairwise(words)}


def _grams(word: str) -> str:
    word = word.translate(_SIGNS)
    return " ".join([word[at : at + GRAM] for at in range(len(word))])


_common_grams = lru_cache(maxsize=20_000)(_grams)


def match_expression(terms: list[str]) -> str:
    """An FTS5 query that finds at least the messages that hold all of these folded terms."""
    words = [word.translate(_SIGNS) for term in terms for word in term.split()]
    whole = [f'"{word[at : at + GRAM]}"' for word in words for at in range(len(word) - GRAM + 1)]
    for term in terms:
        phrase = term.split()  # a lone character at either end may be part of a longer word
        whole += [f'"{joint}"' for joint in _joints(phrase[len(phrase[0]) < 2 : len(phrase) - (len(phrase[-1]) < 2)])]
    needed = dict.fromkeys(whole + [f'"{word}"*' for word in words if len(word) < GRAM])
    return f'({" AND ".join(needed)}) OR "{_UNINDEXED}"'
