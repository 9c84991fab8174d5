"""Cuts a stream of Markdown into pieces to speak. The cuts depend on the text alone, never on how it arrived."""

import re
from dataclasses import dataclass
from typing import Literal

from sayso.domain.errors import SaysoError
from sayso.speech.speakable import speakable, waits_for_next

Ending = Literal["word", "clause", "sentence"]

# For the first pieces in turn: the words needed to cut at a clause, to cut after a long word, and to cut anyway.
# The listener waits for the first piece, and each one buys the time to make a longer one.
GROWTH = ((1, 2, 3), (2, 7, 10), (6, 18, 22), (18, 36, 42))
# Short words are mostly articles and prepositions, after which nobody pauses.
LONG_WORD = 4
# Longer than this it is a hash or a data address, not a word. Scripts without spaces are cut here at the latest.
MAX_WORD_CHARS = 300

_WIDE_STOPS, _WIDE_COMMAS = "。！？।", "，、；："
_CLOSERS = "\"')”’»」』）"
_LINE_MARK = re.compile(r"#{1,6}|>+|[-*+•]|[-*_=]{3,}")
_FENCE = re.compile(r"`{3,}(?!.*`)|~{3,}")


@dataclass(frozen=True)
class Piece:
    words: str
    # The span of the source text that it stands for.
    start: int
    end: int
    ending: Ending


class Splitter:
    def __init__(self, hurry: bool = True) -> None:
        self._count = 0 if hurry else len(GROWTH)
        self._at = self._start = 0
        self._word = self._amount = self._fence = ""
        self._words: list[str] = []
        self._line_begins, self._skip_line = True, False
        self._ready: list[Piece] = []

    def feed(self, text: str) -> list[Piece]:
        for char in text:
            if char.isspace():
                self._end_word()
            else:
                self._word += char
            self._at += 1
            if char == "\n":
                self._end_line()
            elif self._word and self._ends_word(char):
                self._end_word()
        ready, self._ready = self._ready, []
        return ready

    def finish(self) -> list[Piece]:
        self._end_word()
        self._end_line()
        return self.feed("")

    def _ends_word(self, char: str) -> bool:
        """Marks that need no look at what follows."""
        if char in _WIDE_STOPS + _WIDE_COMMAS or len(self._word) >= MAX_WORD_CHARS:
            return True
        return char in ",!?" and self._word[:-1].replace("'", "").isalpha()

    def _end_line(self) -> None:
        if self._amount:
            self._say("")
        self._cut("sentence")
        self._line_begins, self._skip_line = True, False

    def _end_word(self) -> None:
        word, self._word = self._word, ""
        if not word or self._skip_line:
            return
        if self._line_begins:
            fence = _FENCE.match(word)
            if fence and (not self._fence or word.startswith(self._fence)):
                self._fence = "" if self._fence else fence[0]
            # Code and tables are for the eye.
            self._skip_line = bool(fence or self._fence or word.startswith("|"))
            if self._skip_line or _LINE_MARK.fullmatch(word):
                return
            self._line_begins = False
            if number := re.fullmatch(r"(\d{1,2})[.)]", word):
                self._words.append(f"{number[1]}:")
                return
        if len(word) < MAX_WORD_CHARS or not word.isascii():
            self._say(word)

    def _say(self, word: str) -> None:
        amount, self._amount = self._amount, ""
        if amount:
            said, joined = speakable(amount, word)
            if joined:
                return self._add(said)
            self._words.append(said)
        if waits_for_next(word):
            self._amount = word
        else:
            self._add(speakable(word)[0])
        return None

    def _add(self, word: str) -> None:
        if not word.strip(_CLOSERS):
            return
        self._words.append(word)
        clause, long_word, anyway = GROWTH[min(self._count, len(GROWTH) - 1)]
        size = sum(1 if said.isascii() else max(1, len(said) // 4) for said in self._words)
        mark = word.rstrip(_CLOSERS)[-1]
        if mark in "!?…" + _WIDE_STOPS or (mark == "." and _closes_sentence(word)):
            self._cut("sentence")
        elif mark in ",;:—" + _WIDE_COMMAS and size >= clause:
            self._cut("clause")
        elif mark != "." and (size >= anyway or (size >= long_word and len(word) >= LONG_WORD)):
            self._cut("word")
        elif size >= 2 * anyway:
            self._cut("clause")

    def _cut(self, ending: Ending) -> None:
        words, self._words = " ".join(self._words), []
        if any(char.isalnum() for char in words):
            self._ready.append(Piece(words, self._start, self._at, ending))
            self._start = self._at
            self._count += 1


def _closes_sentence(word: str) -> bool:
    import sentencex

    # Its lists hold words such as "no." and "me.", which in speech are far more often plain words.
    return bool(re.fullmatch(r"[a-z]{2,}\.", word)) or len(list(sentencex.segment("en", f"So {word} Lee"))) > 1


def split(text: str) -> list[Piece]:
    """A finished text, which nobody is waiting for word by word."""
    splitter = Splitter(hurry=False)
    if pieces := splitter.feed(text) + splitter.finish():
        return pieces
    raise SaysoError("invalid_input", "The text has nothing to say aloud: code, tables and emoji are skipped.")
