"""Real pretrained models, for the tests that need one."""

from huggingface_hub import snapshot_download
from huggingface_hub.errors import HfHubHTTPError, LocalEntryNotFoundError

from tests.support import needs

CHAT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def downloaded(name, revision=None):
    """The model's folder."""
    try:
        return snapshot_download(
            name, revision=revision, allow_patterns=["*.json", "*.safetensors"]
        )
    except (HfHubHTTPError, LocalEntryNotFoundError):
        return needs(False, f"needs {name} from Hugging Face")
