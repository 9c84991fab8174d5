"""The way to one connection's server, and what its failures mean."""

import re
from urllib.parse import urlsplit

import httpx2

from sayso.domain.errors import SaysoError
from sayso.domain.providers import Connection, ProviderPreset
from sayso.runtime.http import http_client, is_loopback
from sayso.runtime.wire import Refusal, Wire

ANTHROPIC_VERSION = "2023-06-01"
_TOO_LONG = re.compile(r"context.(length|size|window)|prompt is too long|maximum (prompt|number of tokens)", re.I)


class Rejected(SaysoError):
    """The request was understood, and something in it was not accepted."""

    def __init__(self, message: str, reason: str) -> None:
        super().__init__("too_long" if _TOO_LONG.search(reason) else "provider_refused", message)
        self.reason = reason


def is_local(connection: Connection) -> bool:
    return is_loopback(urlsplit(connection.address).hostname or "") and not connection.relays


class Endpoint:
    def __init__(self, connection: Connection, preset: ProviderPreset, key: str) -> None:
        self.connection, self.preset, self._key = connection, preset, key
        self.name, self.local = connection.name, is_local(connection)
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        if connection.api == "anthropic":
            headers = {"anthropic-version": ANTHROPIC_VERSION} | ({"x-api-key": key} if key else {})
        try:
            client = http_client(connection.address, read_timeout_s=connection.timeout_s, headers=headers)
        except httpx2.InvalidURL as error:
            raise SaysoError("invalid_input", f"The address of {self.name} cannot be used: {error}.") from None
        self.wire = Wire(client, self._refused, self._lost)

    def _refused(self, refusal: Refusal) -> SaysoError:
        # Some servers quote the key, and this message is stored with the chat.
        reason = refusal.reason.replace(self._key, "…") if len(self._key) > 7 else refusal.reason
        said = f"HTTP {refusal.status}: {reason}" if refusal.status > 200 else reason
        match refusal.status:
            case 401 | 403:
                fault = "refused the key" if self._key else "needs a key"
                return SaysoError("bad_key", f"{self.name} {fault} ({said}). Set one in Settings, under Providers.")
            case 402:
                return SaysoError("unpaid", f"{self.name} wants payment ({said}). Check your account with them.")
            case 429:
                return SaysoError("rate_limited", f"{self.name} is limiting your use ({said}). Try again later.")
            case 400 | 413 | 422:
                return Rejected(f"{self.name} refused the request ({said}).", reason)
            case 404:
                cure = "Check the model's name, and the provider's address."
                return SaysoError("unknown_model", f"{self.name} has no such model or route ({said}). {cure}")
            case 200 if _TOO_LONG.search(reason):
                return Rejected(f"{self.name} refused the request ({said}).", reason)
        cure = "Try again." if refusal.status == 200 or refusal.status >= 500 else "Check the provider's address."
        return SaysoError("provider_failed", f"{self.name} failed with {said}. {cure}")

    def _lost(self, what: str) -> SaysoError:
        cure = "Check that it is running." if self.local else "Check the connection, and try again."
        return SaysoError("provider_unreachable", f"{self.name} at {self.connection.address} {what}. {cure}")
