import re

import gguf
import httpx2
import numpy as np
from tokenizers import Tokenizer

from sayso.app import open_app

TEXTS = [
    "Hello, world! It's 3.50 o'clock in 2024.",
    "<|im_start|>user\nHi<|im_end|>\n",
    "def f(x):\n\treturn  x**2   # 1234567\r\n\n",
    "¿Qué tal? 你好，世界 नमस्ते 🙂👍🏽",
]


async def test_tokens_match_the_hugging_face_tokeniser(starter, smol_source):
    reference = Tokenizer.from_file(str(smol_source / "tokenizer.json"))
    async with open_app("smollm2-135m") as app:
        wire = await (await app.model.get()).wire()
        for text in TEXTS:
            ours = await wire.post("/tokenize", {"content": text, "add_special": True})
            assert ours["tokens"] == reference.encode(text).ids


def test_tensors_match_ollamas_conversion(starter, ollama):
    modelfile = httpx2.post(f"http://{ollama}/api/show", json={"model": "smol"}, trust_env=False).json()["modelfile"]
    paths = starter / "smollm2-135m" / "model.gguf", re.search(r"^FROM (.+)", modelfile, re.MULTILINE)[1]
    ours, theirs = ({tensor.name: tensor for tensor in gguf.GGUFReader(path).tensors} for path in paths)
    assert ours.keys() == theirs.keys()
    for name in ours:
        a, b = (gguf.dequantize(tensor.data, tensor.tensor_type) for tensor in (ours[name], theirs[name]))
        # Ollama goes through float16 first, which can move a value by one step in 127.
        np.testing.assert_allclose(a, b, rtol=0, atol=np.abs(b).max() / 100, err_msg=name)
