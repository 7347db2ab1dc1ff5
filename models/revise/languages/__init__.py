"""What Nitmend knows of each language, as one TOML file a language."""

from models.revise.languages.catalog import language_named, language_of
from models.revise.languages.schema import Language

__all__ = ["Language", "language_named", "language_of"]
