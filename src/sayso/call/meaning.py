"""What a sound amounts to: nothing, a listener's nod, or something to answer."""

import re

from sayso.call.turns import Meaning
from sayso.speech.recogniser import Transcript

# What English listeners say to keep a speaker going. They only count as nods while an answer is playing.
_NOD = re.compile(
    r"""(?:(?:m+h*m*|h+m+|u+h+|u+m+|hu+h|a+h+a?|o+h*|ok(?:ay)?|k|kay|yeah?|yes|yep|yup|yah|right|all\ right|alright
    |sure|true|fine|good|great|nice|cool|perfect|wonderful|excellent|awesome|lovely|wow|really|indeed|exactly
    |certainly|absolutely|definitely|totally|of\ course|i\ see|i\ know|got\ it|gotcha|understood|makes\ sense
    |sounds\ good|go\ on|interesting|ha(?:ha)*)\ ){1,4}""",
    re.VERBOSE,
)


def meaning_of(heard: Transcript, after_question: bool) -> Meaning:
    words = re.findall(r"\w+", heard.text.lower())
    if heard.is_noise:
        return Meaning.NOISE
    if not after_question and len(words) <= 8 and _NOD.fullmatch(" ".join(words) + " "):
        return Meaning.NOD
    return Meaning.WORDS
