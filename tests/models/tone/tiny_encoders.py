"""The papers' five architectures, untrained and tiny, saved as Hugging Face folders."""

import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers, processors, trainers

from models.tone.verdict import SENTIMENTS
from tests.models.tone.small_corpus import TEXTS

_BERT = {
    "hidden_size": 32,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
    "intermediate_size": 32,
}
ARCHITECTURES = {
    "bert": _BERT,
    "roberta": _BERT,
    "albert": {**_BERT, "embedding_size": 16},
    "distilbert": {"dim": 32, "n_layers": 1, "n_heads": 2, "hidden_dim": 32},
    "xlnet": {"d_model": 32, "n_layer": 1, "n_head": 2, "d_inner": 32},
}


def tiny_encoder(folder, architecture="bert", **sizes):
    words = Tokenizer(models.WordLevel(unk_token="[UNK]"))
    words.pre_tokenizer = pre_tokenizers.Whitespace()
    trainer = trainers.WordLevelTrainer(
        special_tokens=["[PAD]", "[UNK]", "[CLS]", "[SEP]"], show_progress=False
    )
    words.train_from_iterator([*TEXTS, *SENTIMENTS], trainer)
    summary_last = architecture == "xlnet"
    words.post_processor = processors.TemplateProcessing(
        single="$A [SEP] [CLS]" if summary_last else "[CLS] $A [SEP]",
        special_tokens=[("[CLS]", 2), ("[SEP]", 3)],
    )
    transformers.PreTrainedTokenizerFast(
        tokenizer_object=words, pad_token="[PAD]", padding_side="left" if summary_last else "right"
    ).save_pretrained(folder)
    config = transformers.AutoConfig.for_model(
        architecture,
        vocab_size=words.get_vocab_size(),
        pad_token_id=0,
        initializer_range=0.15,
        **ARCHITECTURES[architecture] | sizes,
    )
    torch.manual_seed(0)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    return str(folder)
