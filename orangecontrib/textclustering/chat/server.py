"""A server with the OpenAI-compatible interface, such as Ollama, LM Studio or llama.cpp."""

import ipaddress
import json
import time
from contextlib import suppress
from typing import Any

import httpx

from ..base.errors import InputError
from ..base.wording import snippet

#: Ollama, LM Studio, llama.cpp on its two ports, and Jan.
USUAL_ADDRESSES = [f"http://127.0.0.1:{port}/v1" for port in (11434, 1234, 8080, 9931, 1337)]
#: The limits of one reply. A laptop may write only a few words a second.
MAX_BYTES, MAX_SECONDS = 1_000_000, 900.0
#: No language takes many more tokens than one for so many bytes.
BYTES_PER_TOKEN = 3


class ChatServer:
    """Sends a prompt to a server, and gives its reply. Giving an address is the consent to that.

    Parameters
    ----------
    address : str
        It ends in /v1, as in "http://127.0.0.1:11434/v1".
    model : str
        The name by which the server knows the model.
    key : str, optional
        It is sent to the server, and is in no message or file.
    context : int
        The most tokens of a prompt with its reply.
    allow_forwarding : bool
        Whether a server on this computer may pass the prompts on to a cloud.
    """

    def __init__(
        self,
        address: str,
        model: str,
        key: str | None = None,
        context: int = 4096,
        *,
        allow_forwarding: bool = False,
    ) -> None:
        self.address = _checked_address(address)
        self.model = model
        self.context = context
        self.allow_forwarding = allow_forwarding
        #: Whether the model has passed the test of `fitness`.
        self.is_fit = False
        self._key = (key or "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError("The key has a sign that no key has. Copy it again.")

    @property
    def is_local(self) -> bool:
        """Whether the address is this computer's."""
        host = httpx.URL(self.address).host
        with suppress(ValueError):
            return ipaddress.ip_address(host).is_loopback
        return host == "localhost"

    def models(self, seconds: float = 10) -> list[str]:
        """List the models that the server has."""
        return [str(each.get("id")) for each in self._listed("/v1/models", "data", seconds)]

    def forwards(self) -> bool:
        """Tell whether the server reports that it passes this model's prompts on, as Ollama can."""
        own = _short_name(self.model)
        with suppress(InputError):  # other servers have no such list
            for each in self._listed("/api/tags", "models", 10):
                names = (_short_name(str(each.get(key))) for key in ("name", "model"))
                if each.get("remote_host") and own in names:
                    return True
        return own.endswith(("-cloud", ":cloud"))

    def __call__(self, prompt: str) -> str:
        if self.is_local and not self.allow_forwarding and self.forwards():
            raise InputError(
                f'The server would pass the texts for "{self.model}" on to a cloud. Choose a '
                "model that runs on this computer, or allow forwarding."
            )
        request: dict[str, Any] = {
            "model": self.model,
            "messages": [{"role": "user", "content": prompt}],
        }
        if self.is_local:  # hosted models often refuse these settings
            room = max(self.context - count_tokens(prompt), 256)
            request |= {"temperature": 0, "reasoning_effort": "none", "max_tokens": room}
        answer = self._request("/v1/chat/completions", MAX_SECONDS, request)
        match answer:
            case {"usage": {"prompt_tokens": int(n_read)}} if _was_cut(prompt, n_read):
                raise InputError(
                    f"The server cut the prompt to {n_read:,} tokens. Give its real context, "
                    f"which is less than {self.context:,} tokens."
                )
            case {"choices": [{"message": {"content": str(reply)}}, *_]} if reply.strip():
                return reply
        raise InputError(
            "The server gave no reply. The prompt may be too long for its context: "
            f"{self._excerpt(json.dumps(answer))}"
        )

    def _listed(self, path: str, field: str, seconds: float) -> list[dict]:
        answer = self._request(path, seconds)
        items = answer.get(field) if isinstance(answer, dict) else None
        return [each for each in items if isinstance(each, dict)] if isinstance(items, list) else []

    def _request(self, path: str, seconds: float, request: dict | None = None) -> Any:
        """A request to this computer uses no proxy, and no redirect is followed."""
        headers = {"Accept-Encoding": "identity"}
        if self._key:
            headers["Authorization"] = f"Bearer {self._key}"
        deadline = time.monotonic() + seconds
        body = bytearray()
        try:
            with httpx.stream(
                "POST" if request else "GET",
                self.address.removesuffix("/v1") + path,
                content=request and json.dumps(request),
                headers=headers | {"Content-Type": "application/json"},
                timeout=httpx.Timeout(seconds, connect=min(seconds, 10)),
                trust_env=not self.is_local,
            ) as response:
                for chunk in response.iter_raw():
                    body += chunk
                    if len(body) > MAX_BYTES or time.monotonic() > deadline:
                        raise InputError("The server's reply is too long, or too slow.")
        except httpx.TimeoutException:
            raise InputError("The server did not answer in time.") from None
        except httpx.HTTPError as error:
            cause = self._excerpt(str(error))
            raise InputError(f"The server cannot be reached ({cause}). Is it running?") from None
        text = body.decode(errors="replace")
        if response.is_redirect:
            raise InputError("The server redirects, which is not followed. Give the new address.")
        if response.status_code in (401, 403):
            raise InputError("The server needs a key, or refuses this one.")
        if response.is_success:
            with suppress(ValueError, RecursionError):
                return json.loads(text)
        raise InputError(f"The server answered {response.status_code}: {self._excerpt(text)}")

    def _excerpt(self, text: str) -> str:
        text = text.replace("\\/", "/")  # as JSON may write a slash, also in a key
        return snippet(text.replace(self._key, "[key]") if self._key else text)


def _short_name(model: str) -> str:
    """Ollama takes "library/Big:latest" and "big" for one model."""
    return model.strip().casefold().rpartition("/")[2].removesuffix(":latest")


def local_servers() -> dict[str, list[str]]:
    """Look for the usual servers on this computer, and give the models of each."""
    found = {}
    for address in USUAL_ADDRESSES:
        with suppress(InputError):
            found[address] = ChatServer(address, "").models(seconds=1)
    return found


def count_tokens(text: str) -> int:
    """Estimate the tokens of a text, rather too high than too low."""
    return len(text.encode(errors="replace")) // BYTES_PER_TOKEN + 1


def _was_cut(prompt: str, n_read: int) -> bool:
    """A server has read far too little; or too little, and just a usual size of context."""
    share = n_read / count_tokens(prompt)
    is_usual_context = any(0 <= 2**power - n_read <= 16 for power in range(9, 18))
    return n_read > 0 and count_tokens(prompt) > 256 and share < (0.6 if is_usual_context else 0.3)


def _checked_address(address: str) -> str:
    address = address.strip().rstrip("/")
    with suppress(httpx.InvalidURL):
        url = httpx.URL(address)
        if url.scheme in ("http", "https") and url.host and not url.userinfo and not url.query:
            return address if address.endswith("/v1") else f"{address}/v1"
    raise InputError('An address is like "http://127.0.0.1:11434/v1". It holds no password or key.')
