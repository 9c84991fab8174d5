"""One module a protocol: its `PATH`, the `body` of a request, and how to `read` the stream.

A stream that ends with no Finish was cut short. Which of a request's `OPTIONAL` fields a model takes is learnt on use.
"""
