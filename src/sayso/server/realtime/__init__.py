"""The OpenAI Realtime protocol over a WebSocket, which is also the page's own voice channel."""
