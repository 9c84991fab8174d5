"""Outgoing HTTP."""

import ipaddress
from typing import Any

import httpx2


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def http_client(base_url: str, *, read_timeout_s: float, **options: Any) -> httpx2.AsyncClient:
    # A proxy from the environment must never see what is said to this machine's own engines.
    remote = not is_loopback(httpx2.URL(base_url).host)
    timeout = httpx2.Timeout(10, read=read_timeout_s)
    return httpx2.AsyncClient(base_url=base_url, timeout=timeout, trust_env=remote, **options)
