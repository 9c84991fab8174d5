"""Whose turn it is. A state machine that is fed events and returns actions; its only clock is the frames it gets."""

from dataclasses import dataclass
from enum import Enum, auto

from sayso.call import tuning
from sayso.call.patience import hold_ms
from sayso.domain.settings import Patience
from sayso.speech.vad import FRAME_MS


class Meaning(Enum):
    NOISE = auto()
    NOD = auto()
    WORDS = auto()


class Action(Enum):
    BEGIN = auto()  # someone has started to speak
    PAUSE = auto()  # hold the answer's sound
    PEEK = auto()  # read the words so far, and report them with `heard`
    GUESS = auto()  # they may have finished: report with `heard`, draft an answer, and report with `judged`
    DROP = auto()  # they went on: drop the guess
    COMMIT = auto()  # the turn is over: the draft becomes the answer
    DISMISS = auto()  # it was not a turn
    RESUME = auto()  # play the answer on
    INTERRUPT = auto()  # end the answer where it was paused
    REPAIR = auto()  # take the answer back: these words belong to the turn before


@dataclass
class _Turn:
    # What becomes of the paused answer if this turns out to be real.
    displaces: Action | None
    spoken_ms: int = 0
    faded_ms: int = 0
    quiet_ms: int = 0
    guessing: bool = False
    meaning: Meaning | None = None
    finished: float | None = None
    sent: bool = False

    def guess(self) -> list[Action]:
        self.guessing, self.meaning, self.finished = True, None, None
        return [Action.GUESS]

    def drop(self) -> list[Action]:
        self.guessing, self.meaning, self.finished = False, None, None
        return [Action.DROP]


class TurnTaker:
    def __init__(self, patience: Patience = "natural", barge_in: bool = True) -> None:
        self.patience, self.barge_in = patience, barge_in
        self.held_open = False
        self._turn: _Turn | None = None
        self._answering = self._repairable = False
        self._played_ms = 0.0
        self._loud_frames = 0
        self._hesitation_ms = 0.0

    @property
    def in_turn(self) -> bool:
        return self._turn is not None

    @property
    def quiet_ms(self) -> int:
        """How long the open turn has been silent."""
        return self._turn.quiet_ms if self._turn else 0

    def frame(self, probability: float, faded: bool = False) -> list[Action]:
        loud = probability >= tuning.SPEECH
        self._loud_frames = self._loud_frames + 1 if loud else 0
        onset = self._loud_frames >= tuning.ONSET_FRAMES
        if not (turn := self._turn):
            return self._begin() if onset else []
        if turn.sent:
            return []
        if not turn.quiet_ms:
            return self._speaking(turn, faded) if loud else self._fell_silent(turn)
        if onset and (probability >= tuning.SPEECH_AGAIN or self._loud_frames >= 2 * tuning.ONSET_FRAMES):
            if turn.quiet_ms >= tuning.HESITATION_MS:
                self._hesitation_ms = max(self._hesitation_ms, turn.quiet_ms)
            turn.quiet_ms = turn.faded_ms = 0
            return turn.drop()
        turn.quiet_ms += FRAME_MS
        return self._decide()

    def heard(self, meaning: Meaning) -> list[Action]:
        """The result of the current GUESS or PEEK."""
        if not (turn := self._turn):
            return []
        actions = self._displace(turn) if meaning is Meaning.WORDS else []
        if turn.guessing:
            turn.meaning = meaning
            if meaning is Meaning.NOD and (turn.sent or self.held_open):  # said on purpose
                actions = self._displace(turn)
        return actions + self._decide()

    def judged(self, finished: float) -> list[Action]:
        if self._turn and self._turn.guessing:
            self._turn.finished = finished
        return self._decide()

    def send_now(self) -> list[Action]:
        if not (turn := self._turn):
            return []
        turn.sent = True
        if turn.quiet_ms and not (turn.meaning is Meaning.NOD and turn.displaces):
            return self._decide()
        turn.quiet_ms = turn.quiet_ms or 1
        return turn.guess()

    def abandon(self) -> list[Action]:
        """Give up the open turn, whatever it holds."""
        turn, self._turn = self._turn, None
        if not turn:
            return []
        return [Action.DISMISS, Action.RESUME] if turn.displaces else [Action.DISMISS]

    def answer_began(self, repairable: bool) -> None:
        self._answering, self._repairable, self._played_ms = True, repairable, 0

    def answer_played(self, played_ms: float) -> None:
        self._played_ms = played_ms

    def answer_ended(self) -> list[Action]:
        self._answering = False
        if not (turn := self._turn) or not turn.displaces:
            return []
        turn.displaces = None
        if turn.meaning is not Meaning.NOD:
            return []
        return turn.guess()  # with no answer to nod along to, it is a turn like any other

    @property
    def over_answer(self) -> bool:
        """Whether the open turn has paused an answer, and may yet be a false alarm."""
        return bool(self._turn and self._turn.displaces)

    def _begin(self) -> list[Action]:
        if not self._answering:
            self._turn = _Turn(None)
            return [Action.BEGIN]
        if self._played_ms and not (self.barge_in or self.held_open):  # a held button is meant
            return []
        repairs = self._repairable and self._played_ms < tuning.REPAIR_MS
        self._turn = _Turn(Action.REPAIR if repairs else Action.INTERRUPT)
        return [Action.PAUSE, Action.BEGIN]

    def _speaking(self, turn: _Turn, faded: bool) -> list[Action]:
        turn.faded_ms = turn.faded_ms + FRAME_MS if faded else 0
        # Half a word must not be taken for an interruption, so over an answer there is no early guess.
        if turn.faded_ms == FRAME_MS and not turn.displaces:
            return turn.guess()
        if turn.guessing:
            return [] if 0 < turn.faded_ms <= tuning.LONGEST_FADE_MS else turn.drop()
        turn.spoken_ms += FRAME_MS
        return [Action.PEEK] if turn.spoken_ms % tuning.PEEK_MS < FRAME_MS else []

    def _fell_silent(self, turn: _Turn) -> list[Action]:
        turn.quiet_ms = FRAME_MS + max(tuning.DETECTOR_LAG_MS, turn.faded_ms if turn.guessing else 0)
        return self._decide() if turn.guessing else turn.guess()

    def _displace(self, turn: _Turn) -> list[Action]:
        if not (action := turn.displaces):
            return []
        if action is Action.REPAIR:  # the pause that was misjudged is the best sign of the next
            self._hesitation_ms = max(self._hesitation_ms, tuning.HESITATION_MS + self._played_ms)
        self._answering, turn.displaces = False, None
        return [action]

    def _decide(self) -> list[Action]:
        turn = self._turn
        if (
            not turn
            or not turn.meaning
            or not turn.quiet_ms
            or (not turn.sent and (self.held_open or self._loud_frames))
        ):
            return []
        if turn.meaning is Meaning.NOISE or turn.displaces:
            return self.abandon() if turn.sent or turn.quiet_ms >= tuning.FALSE_ALARM_MS else []
        if turn.finished is None:
            return []
        if not turn.sent and turn.quiet_ms < hold_ms(self.patience, turn.finished, self._hesitation_ms):
            return []
        self._turn = None
        self._hesitation_ms *= tuning.HESITATION_MEMORY
        return [Action.COMMIT]
