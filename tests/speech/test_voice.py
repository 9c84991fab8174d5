import numpy as np
import pytest

from sayso.speech.audio import WIRE_RATE
from sayso.speech.pieces import Piece
from sayso.speech.piper import Piper
from sayso.speech.worker import Worker


async def test_a_piece_starts_at_once_and_follows_the_speed(starter):
    voice = Piper(starter / "en_US-ljspeech-medium", Worker())
    voice._piper.config.noise_scale = voice._piper.config.noise_w_scale = 0
    piece = Piece("All of the people were waiting at the station for the morning train.", 0, 0, "sentence")
    slow, normal, fast = [await voice.speak(piece, speed) for speed in (0.5, 1, 2)]
    assert np.abs(normal[: WIRE_RATE // 20]).max() > 0.02
    assert len(slow) / len(normal) == pytest.approx(2, rel=0.25)
    assert len(fast) / len(normal) == pytest.approx(0.5, rel=0.25)
