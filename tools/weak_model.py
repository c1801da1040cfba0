"""Try the guard against weak language models on a real server: python3 tools/run.py chat

It serves SmolLM2-135M with conda-forge's llama-server, on a free port of this computer, and fails
unless each job is refused. The server and the model are kept in the user's cache.
"""

import json
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401  gives NumPy the type in which the weights are stored
import numpy as np
import pandas as pd
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file

from orangecontrib.textclustering import ChatServer, InputError, cluster_documents
from orangecontrib.textclustering.datasets import SURVEY

from .run import run

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
HOME = Path.home() / ".cache" / "orange3-textclustering-chat"
SERVER = HOME / "llama" / "bin" / "llama-server"
GGUF = HOME / "model.gguf"


def install_server() -> None:
    if not shutil.which("micromamba"):
        sys.exit("This task needs micromamba, which fetches llama.cpp.")
    run(
        *("micromamba", "create", "--yes", "--quiet", "--prefix", HOME / "llama"),
        *("--override-channels", "--channel", "conda-forge", "llama.cpp"),
    )


def convert_model() -> None:
    """Write the model in llama.cpp's format."""
    for name in ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"):
        folder = Path(hf_hub_download(MODEL, name)).parent
    config = json.loads((folder / "config.json").read_bytes())
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    writer = gguf.GGUFWriter(GGUF.with_suffix(".part"), "llama")
    for key, add in {
        "num_hidden_layers": writer.add_block_count,
        "num_attention_heads": writer.add_head_count,
        "num_key_value_heads": writer.add_head_count_kv,
        "hidden_size": writer.add_embedding_length,
        "intermediate_size": writer.add_feed_forward_length,
        "max_position_embeddings": writer.add_context_length,
        "rms_norm_eps": writer.add_layer_norm_rms_eps,
        "rope_theta": writer.add_rope_freq_base,
    }.items():
        add(config[key])

    tokens = {number: token for token, number in tokenizer["model"]["vocab"].items()}
    kinds = [gguf.TokenType.NORMAL] * len(tokens)
    for added in tokenizer["added_tokens"]:
        kinds[added["id"]] = gguf.TokenType.CONTROL
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list([tokens[number] for number in range(len(tokens))])
    writer.add_token_types(kinds)
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)

    # Rotary embeddings pair dimension i of a head with i + size / 2, and in llama.cpp with i + 1.
    size = config["hidden_size"] // config["num_attention_heads"]
    paired = np.arange(size).reshape(2, -1).T.ravel()
    names = gguf.TensorNameMap(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in load_file(folder / "model.safetensors").items():
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            tensor = np.concatenate(
                [head[paired] for head in tensor.reshape(-1, size, tensor.shape[1])]
            )
        kind = np.float32 if tensor.ndim == 1 else np.float16
        writer.add_tensor(names.get_name(name, [".weight"]), tensor.astype(kind))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    GGUF.with_suffix(".part").rename(GGUF)


@contextmanager
def serving() -> Iterator[ChatServer]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    server = ChatServer(f"http://127.0.0.1:{port}/v1", MODEL)
    command = [SERVER, "--model", GGUF, "--alias", MODEL, "--ctx-size", str(server.context)]
    command += ["--host", "127.0.0.1", "--port", str(port), "--threads", "1", "--log-disable"]
    with subprocess.Popen(command) as process:
        try:
            while not is_ready(server):
                if process.poll() is not None:
                    sys.exit("llama-server did not start.")
            yield server
        finally:
            process.terminate()


def is_ready(server: ChatServer) -> bool:
    time.sleep(1)
    with suppress(InputError):
        return MODEL in server.models()
    return False


def main() -> None:
    if not SERVER.exists():
        install_server()
    if not GGUF.exists():
        convert_model()
    result = cluster_documents(pd.read_csv(SURVEY)["answer"].dropna())
    names = list(result.names)
    memberships = result.memberships.copy()
    with serving() as server:
        # A broken conversion would be refused too, and that would show nothing.
        reply = server("What is the capital of France? Answer in one sentence.")
        print("The model says:", reply)
        assert "Paris" in reply
        for job in ("drafted_by", "checked_by", "named_by"):
            try:
                result = getattr(result, job)(server)
                sys.exit(f"{job} took the model's replies.")
            except InputError as error:
                message = str(error)
            print(f"{job}: {message}")
            assert "too weak" in message
    assert result.names == names
    assert np.array_equal(result.memberships, memberships)
    print("The clusters are as they were.")


if __name__ == "__main__":
    main()
