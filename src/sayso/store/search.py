import re
from bisect import bisect_right
from collections.abc import Generator

from sayso.domain.chats import Hit
from sayso.domain.errors import SaysoError
from sayso.store.database import Database
from sayso.store.grams import fold, match_expression, searchable

MAX_QUERY_CHARS = 1000
SNIPPET_BEFORE, SNIPPET_AFTER = 50, 130
_STRIDE = 4000


def terms_of(query: str) -> list[str]:
    """Words, and phrases in double quotes. Every other sign stands for itself."""
    if len(query) > MAX_QUERY_CHARS:
        raise SaysoError("invalid_input", f"A search can be up to {MAX_QUERY_CHARS:,} characters. Shorten it.")
    found = re.findall(r'"([^"]*[^"\s][^"]*)"(?!\S)|(\S+)', fold(query))
    return [" ".join((phrase or word).split()) for phrase, word in found]


def search(
    database: Database, query: str, workspace_id: str | None = None, before: int | None = None
) -> Generator[Hit]:
    """The messages, on any branch, that hold every term. The latest stored comes first."""
    if not (terms := terms_of(query)):
        return
    patterns = [re.compile(r"\s+".join(map(re.escape, term.split()))) for term in terms]
    with database.transaction() as db:
        for row in db.execute(
            """SELECT chat_id, messages.id AS message_id, title, workspace_id, role, messages.created_at, parts,
                      number AS cursor
               FROM search CROSS JOIN messages ON number = search.rowid CROSS JOIN chats ON chats.id = chat_id
               WHERE search MATCH :match AND search.rowid < :before AND messages.binned IS NULL
                 AND chats.binned IS NULL AND workspace_id = coalesce(:workspace, workspace_id)
               ORDER BY search.rowid DESC""",
            {"match": match_expression(terms), "before": before or 2**62, "workspace": workspace_id},
        ):
            folded = fold(text := searchable(row["parts"]))
            if all(matches := [pattern.search(folded) for pattern in patterns]):
                first = max(filter(None, matches), key=lambda match: len(match[0]))
                snippet = _snippet(text, first)
                yield Hit.model_validate({**row, "snippet": snippet, "marks": _marks(snippet, patterns)})


def _snippet(text: str, match: re.Match[str]) -> str:
    start = max(0, _unfolded(text, match.start(), match.string) - SNIPPET_BEFORE)
    end = start + SNIPPET_BEFORE + len(match[0]) + SNIPPET_AFTER
    shown = " ".join(text[start:end].split())
    if start:
        shown = "…" + re.sub(r"^\S{1,12} ", "", shown)
    return shown + "…" * (end < len(text))


def _marks(snippet: str, patterns: list[re.Pattern[str]]) -> list[tuple[int, int]]:
    folded = fold(snippet)
    anything = "|".join(sorted((pattern.pattern for pattern in patterns), key=len, reverse=True))
    spans = (match.span() for match in re.finditer(anything, folded))
    return [(_unfolded(snippet, start, folded), _unfolded(snippet, end, folded)) for start, end in spans]


def _unfolded(text: str, at: int, folded: str) -> int:
    """The place in `text` that is `at` in its folded form."""
    if len(text) == len(folded):
        return at
    start = 0
    while start + _STRIDE < len(text) and (size := len(fold(text[start : start + _STRIDE]))) <= at:
        start, at = start + _STRIDE, at - size
    rest = text[start : start + _STRIDE]
    return start + bisect_right(range(len(rest) + 1), at, key=lambda end: len(fold(rest[:end]))) - 1
