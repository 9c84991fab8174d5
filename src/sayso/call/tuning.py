"""Every turn-taking default, with its reason."""

# Silero's own threshold for speech. One frame is often a click, so it takes two.
SPEECH = 0.5
ONSET_FRAMES = 2
# A breath after the last word scores a little over SPEECH. It holds the answer back, but only this drops it.
SPEECH_AGAIN = 0.6
# Real words nearly always reach this somewhere. Barks, cries and sneezes mostly do not.
CLEAR_SPEECH = 0.8
# Silero's probability falls under SPEECH about this long after the sound has ended.
DETECTOR_LAG_MS = 64
# The level falls sooner, so guessing starts there: this far under the speech's recent peak, or this near the
# room's own noise. Both are relative, so a quiet microphone behaves like a loud one.
FADED_DB = 27
NEAR_FLOOR_DB = 4
# The puff that releases a last "k" or "t" stays under this, and is not worth a new guess.
STILL_FADED_DB = 19
# A fade that Silero still calls speech after this long is soft speech, and its guess is dropped.
LONGEST_FADE_MS = 256
# Sound kept from before the onset, since a soft first syllable comes before the detector is sure.
LEAD_IN_MS = 384
# Sound kept from the start of a pause. Whisper invents words for long silences.
LEAD_OUT_MS = 256

# The wait after a turn that seems finished, and after one that seems cut off. People answer in about 200 ms,
# and pause for up to about 2 s while they look something up.
HOLD_MS = {"quick": (180, 800), "natural": (250, 1720), "patient": (850, 3600)}
# On Patient, someone who has already paused is thinking aloud, and gets this long after any statement.
THINKING_ALOUD_MS = 2050
# The odds that the message ends here, from "surely not" to "it may well". They are low even for plainly finished
# statements, since a writer can always add a sentence.
END_ODDS = (0.01, 0.3)
# The model's sense of misheard words is worth less: the odds fall with Whisper's score below that of clear speech.
CLEAR_SCORE = -0.3
DOUBT_WEIGHT = 2
# A command asks for something, as a question does, but in writing it is mostly followed by details.
COMMAND_ODDS = 8
# Only a question hands over the turn for certain.
STATEMENT = 0.99
# The model expects more after any word or two, but a "yes" or a "seven" that sounds closed is a whole turn.
SHORT_ANSWER = 0.9
# People dictate numbers in groups, each of which sounds closed, and the model cannot tell which is the last.
AFTER_NUMBER = 0.2
# Whisper now and then writes in lower case with no marks at all. Its missing mark then says nothing.
UNMARKED_CLOSED = 0.75
# Whisper's chance of a closing mark, likewise. It leaves the mark off many short commands, so this cue
# alone never counts for less than CLOSED_FLOOR.
CLOSED_CHANCE = (0.25, 0.55)
CLOSED_FLOOR = 0.35
# A question that Whisper is this sure of hands over the turn, and the model need not be asked.
SURE_QUESTION = 0.85
# With no word from the model, a statement is taken to be this finished.
UNJUDGED_STATEMENT = 0.55
# Shorter gaps are breaths and stop consonants, and say nothing about how someone hesitates.
HESITATION_MS = 400
# How much of a speaker's longest pause is remembered in their next turn.
HESITATION_MEMORY = 0.5

# Going on within this much of the answer's sound means that the turn had not ended.
REPAIR_MS = 1300
# Silence after an "okay" or a noise before the answer goes on, in case it was "okay, but".
FALSE_ALARM_MS = 400
# People start to answer a question a little before it ends, or up to about a second after.
QUESTION_EARLY_MS = 700
QUESTION_LATE_MS = 1000
# The echo has gone, as when headphones are plugged in, once the microphone has been free of speech for this much
# playback, which is more than any loudspeaker's delay.
NO_ECHO_MS = 1200
# An echo is words this like (from 0 to 1) the ones that were playing within this long of its start.
ECHO_LIKENESS = 0.7
ECHO_REACH_MS = 1500
# Pausing ends an echo, so what leaks through before then is a few garbled words.
ECHO_SCRAP_WORDS = 4
# While there is an echo, one or two words interrupt only if Whisper scores them above this.
ECHO_SCRAP_SCORE = -0.7
# Output delay and reverberation: how long after an answer's end a sound may still be its echo.
ECHO_TAIL_MS = 500
# The answer resumes a little early, so that the word at the break is heard whole.
REWIND_MS = 200
# While someone talks over an answer, or captions are on, their words so far are read this often.
PEEK_MS = 800
# Fewer words than this, caught in mid-flow, may be half of a nod.
PEEK_WORDS = 3

# Words that are doubtful, or seem to break off, are read again after this long. By then the guess
# may have been dropped, or a soft last syllable may have come in.
SECOND_LOOK_MS = 200
BREAKS_OFF = 0.45
# Once this much speech is unread, its first part is recognised for good. The rest then fits Whisper's
# quick window, and the gap does not grow with the length of the turn.
SETTLE_MS = 5500
# A client that sends nothing for this long, such as a muted one, is taken to be silent.
STARVED_MS = 400
# Sound is made and sent this far ahead of playback: enough to ride out a hiccup, little to waste.
LEAD_MS = 4000
# Enough for the first piece of an answer, after which the voice needs the cores.
FIRST_PIECE_TOKENS = 5
# About a minute and a half of speech.
SPOKEN_MAX_TOKENS = 320
