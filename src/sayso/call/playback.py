"""Where the listener is in an answer's sound. The caller supplies the time."""

from dataclasses import dataclass

from sayso.speech.audio import WIRE_RATE, Samples
from sayso.speech.pieces import Piece

_PER_MS = WIRE_RATE // 1000


@dataclass(frozen=True)
class Clip:
    piece: Piece
    samples: Samples
    start_ms: float

    @property
    def end_ms(self) -> float:
        return self.start_ms + len(self.samples) / _PER_MS


class Playback:
    """It assumes that sound plays as it arrives, until the client reports otherwise."""

    def __init__(self) -> None:
        self.clips: list[Clip] = []
        self.sent_ms = 0.0
        self._known_ms = self._known_at = 0.0

    @property
    def made_ms(self) -> float:
        return self.clips[-1].end_ms if self.clips else 0.0

    def add(self, piece: Piece, samples: Samples) -> None:
        if len(samples):
            self.clips.append(Clip(piece, samples, self.made_ms))

    def position_ms(self, now: float) -> float:
        return min(self.sent_ms, self._known_ms + (now - self._known_at) * 1000)

    def report(self, position_ms: float, now: float) -> None:
        self._known_ms, self._known_at = max(0.0, min(position_ms, self.sent_ms)), now

    def drop_from(self, position_ms: float, now: float) -> None:
        """The client has thrown away the sound from here on."""
        self.report(position_ms, now)
        self.sent_ms = self._known_ms

    def take(self, now: float) -> Clip | None:
        """The next sound to send, which after a drop is the rest of a clip."""
        if not (clip := next((clip for clip in self.clips if clip.end_ms > self.sent_ms), None)):
            return None
        self.report(self.position_ms(now), now)
        rest = Clip(clip.piece, clip.samples[round((self.sent_ms - clip.start_ms) * _PER_MS) :], self.sent_ms)
        self.sent_ms = clip.end_ms
        return rest

    def sound_until(self, position_ms: float) -> list[Samples]:
        cuts = ((clip.samples, round((position_ms - clip.start_ms) * _PER_MS)) for clip in self.clips)
        return [samples[:count] for samples, count in cuts if count > 0]

    def heard_chars(self, text: str, position_ms: float) -> int:
        """How much of `text` had been said by then, in whole words."""
        if not (clip := next((clip for clip in self.clips if clip.end_ms > position_ms), None)):
            return self.clips[-1].piece.end if self.clips else 0
        start, end = clip.piece.start, clip.piece.end
        reached = start + round((end - start) * (position_ms - clip.start_ms) / (clip.end_ms - clip.start_ms))
        if not text[start:end].isascii() and " " not in text[start:end].strip():
            return reached  # a script without spaces
        return max(start, text.rfind(" ", start, reached + 2))
