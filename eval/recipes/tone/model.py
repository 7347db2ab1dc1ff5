"""The whole shipped tone model, from the public data and the written examples."""

from pathlib import Path

from eval.recipes.tone.corpus import load_corpus
from eval.recipes.tone.encoder import train_encoder
from eval.recipes.tone.stacking import build
from models.tone.small.encoder import SmallEncoder
from models.tone.small.export import export


def rebuild(data_dir: Path, work: Path, out: Path) -> None:
    corpus = load_corpus(data_dir)
    export(*train_encoder(corpus.train, work), work / "encoder")
    build(SmallEncoder(work / "encoder"), corpus).save(out)
