"""Sayso: a private AI assistant that you talk to."""

import os

# These libraries report usage unless told otherwise before they load. Child processes inherit the switches.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
# numpy's threads would spin after each small product, on the cores that Whisper needs next.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
