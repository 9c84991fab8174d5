"""The child process that holds the embedded model: llama.cpp's server, on loopback, behind a key."""

import xllamacpp

from sayso.runtime.child import serve_parent

_servers: list[object] = []  # the server stops when nothing refers to it


def _start(path: str, projector: str, key: str, window: int, threads: int) -> str:
    params = xllamacpp.CommonParams()
    params.model.path = path
    params.mmproj.path = projector
    params.n_ctx = window
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = threads
    params.n_batch = params.n_ubatch = 64  # a request can only be cancelled between batches
    params.cache_ram_mib = 512  # prompts of other chats; the default is 8 GB
    params.api_keys = [key]
    params.cors_origins = "http://sayso.invalid"
    params.ui = params.endpoint_slots = False
    params.offline = True
    params.verbosity = 1  # errors only
    _servers.append(server := xllamacpp.Server(params))
    return str(server.listening_address)


if __name__ == "__main__":
    serve_parent(_start)
