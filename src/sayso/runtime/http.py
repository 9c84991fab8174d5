"""Outgoing HTTP."""

import ipaddress
import ssl
from functools import cache
from typing import Any

import httpx2


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


@cache
def _certificates() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


def http_client(base_url: str, *, read_timeout_s: float, **options: Any) -> httpx2.AsyncClient:
    # A proxy from the environment must never see what is said to this machine's own engines.
    remote = not is_loopback(httpx2.URL(base_url).host)
    timeout = httpx2.Timeout(10, read=read_timeout_s)
    # A connection that outlasts a turn of a call saves the next turn a handshake.
    limits = httpx2.Limits(keepalive_expiry=90 if remote else 4, max_connections=None)
    return httpx2.AsyncClient(
        base_url=base_url, timeout=timeout, limits=limits, verify=_certificates(), trust_env=remote, **options
    )
