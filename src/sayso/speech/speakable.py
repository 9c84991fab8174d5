"""One word of Markdown, as a person would read it out. Numbers and abbreviations are left to the voice."""

import html
import re
import unicodedata

_CURRENCIES = {"$": ("dollar", "cent"), "€": ("euro", "cent"), "£": ("pound", "")}
_SCALES = {"k": "thousand", "m": "million", "b": "billion", "bn": "billion"}
_SIGNS = {"&": "and", "->": "to", "→": "to", "=>": "to", "<": "less than", ">": "greater than", "*": "times"}
_LATIN = {"e.g.": "for example", "i.e.": "that is", "vs.": "versus"}

_LINK_TARGET = re.compile(r"\]\((?:[^()]|\([^()]*\))*\)?")
_ADDRESS = re.compile(r"(?:https?://|www\.)(?:www\.)?([\w-]+(?:\.[\w-]+)*)(?:[/:?#]\S*?)?(?=[.,;:!?)>*_]*$)")
_NOT_SAID = re.compile(
    r"</?(?:a|b|i|u|p|br|hr|em|strong|code|sub|sup|span|div|ul|ol|li)/?>|\[\^\w+\]|!(?=\[)|\\[()\[\]]"
)
_MONEY = re.compile(r"([$€£])(\d+(?:,\d{3})*)(?:\.(\d+))?(bn|[kmb])?(?![a-z\d])", re.IGNORECASE)


def speakable(word: str, following: str = "") -> tuple[str, bool]:
    """What to say, and whether that includes `following`: "$5" and "million" are read as one."""
    if word in _SIGNS:
        return _SIGNS[word], False
    word = _LINK_TARGET.sub("", word)
    word = _ADDRESS.sub(lambda match: match[1].replace(".", " dot "), word)
    word = html.unescape(_NOT_SAID.sub("", word))
    word = re.sub(r"(?<=\w)\^|(?<=\d)\*\*(?=\d)", " to the power of ", word)
    word = re.sub(r"(?<=\w)(?:[<>]|->|→|&)(?=\w)|(?<=\d)\*(?=\d)", lambda sign: f" {_SIGNS[sign[0]]} ", word)
    word = re.sub(r"(?<=\d)–(?=[$€£]?\d)", " to ", word)
    word = re.sub(r"(?<=[^\W_])[_|~\\]+(?=[^\W_])", " ", word)
    word = re.sub(r"[*_`~\[\]|\\<>]|^#+(?!\d)", "", word)
    scale = re.fullmatch(r"(thousand|million|billion|trillion)(\W*)", following)
    if joined := bool(scale and waits_for_next(word)):
        assert scale
        word = _MONEY.sub(lambda match: _money(match, scale[1]), word) + scale[2].strip("*_")
    word = _MONEY.sub(_money, word).replace("$", "")
    for short, long in _LATIN.items():
        word = re.sub(rf"(?i)(?<!\w){re.escape(short)}", long, word)
    return "".join(char for char in word if _is_spoken(char)), joined


def waits_for_next(word: str) -> bool:
    return bool(re.search(r"[$€£][\d,.]*\d$", word))


def _money(match: re.Match[str], scale: str = "") -> str:
    (unit, small_unit), whole, fraction = _CURRENCIES[match[1]], match[2], match[3] or ""
    scale = scale or _SCALES.get((match[4] or "").lower(), "")
    if scale or len(fraction) > 2:
        return " ".join(filter(None, [f"{whole}.{fraction}".rstrip("."), scale, f"{unit}s"]))
    small = int(fraction.ljust(2, "0"))
    if whole == "0" and small:
        return f"{small} {small_unit}{'s' * (small != 1)}" if small_unit else f"{small} pence"
    return f"{whole} {unit}{'s' * (whole != '1')}" + (f" {small}" if small else "")


def _is_spoken(char: str) -> bool:
    # Emoji are symbols, and their joiners and variants are invisible. A degree sign is worth saying.
    hidden = unicodedata.category(char) in ("So", "Sk", "Cf", "Cc", "Cs", "Cn", "Me") or char in "\ufe0e\ufe0f"
    return char == "°" or not hidden
