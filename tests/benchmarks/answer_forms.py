"""`python -m tests.benchmarks.answer_forms`: which small model learns most in a few minutes.

Each trains on the same live threads, in which the author changed one commented line. It is scored
on such threads of organisations that it never saw: how often is its first answer the author's?
"""

import tempfile
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import click
import peft
import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from eval.datasets.splits import shuffled
from eval.live.threads import load
from eval.recipes.reviser import editor
from eval.recipes.reviser.rows import UNSEEN_ORGANISATIONS, bare_request, taught_threads
from models.chat.weights import PLAIN_TEMPLATE, load_base
from models.revise.line_edits import applied, edits_between
from models.revise.lines import Span, split_lines
from models.revise.llm.editor.inputs import Reader
from models.revise.llm.editor.loss import batched, loss_of
from models.revise.llm.editor.opinion import Logits, choices
from models.revise.llm.prompts.tuned import TunedPrompt
from models.revise.llm.tuning.batches import Encoded, answer_loss, encode_lessons
from models.revise.llm.tuning.lessons import Lesson
from models.revise.llm.tuning.loop import Loop
from models.revise.llm.tuning.options import Options
from tests.support import SHARED

_LONGEST_COMMENT, _LONGEST_LINE = 150, 120
_LORA = {"target_modules": "all-linear", "r": 16, "lora_alpha": 32}


def one_line_changes(threads, count):
    pairs = []
    for thread in shuffled(threads):
        row = thread.row
        if len(row.comment) > _LONGEST_COMMENT or len(row.commented) > _LONGEST_LINE:
            continue
        old, span = split_lines(thread.source), Span(row.start_line, row.end_line)
        near = [e for e in edits_between(old, split_lines(thread.later)) if not e.distance(span)]
        if len(near) == 1 and len(near[0].old) == 1 and len(near[0].new) <= 1:
            pairs.append((bare_request(thread), "".join(applied(old, near))))
        if len(pairs) == count:
            break
    return pairs


def written(pairs):
    questions = ((TunedPrompt().ask(request), revised) for request, revised in pairs)
    return [Lesson(tuple(q.messages), q.answer_for(revised) or "") for q, revised in questions]


def causal(name):
    model, tokenizer = load_base(name)
    tokenizer.chat_template = PLAIN_TEMPLATE
    model = peft.get_peft_model(model, peft.LoraConfig(task_type="CAUSAL_LM", **_LORA))

    def is_right(row):
        ids = torch.tensor([row.tokens])
        said = model(input_ids=ids[:, :-1], logits_to_keep=row.targets).logits[0].argmax(-1)
        return said.tolist() == row.tokens[row.prompt_length :]

    def rows(pairs):
        return encode_lessons(tokenizer, written(pairs), 1000)

    return SimpleNamespace(model=model, rows=rows, loss=answer_loss, is_right=is_right, batch=2)


def seq2seq(name):
    """Its tokenizer has no braces and no indentation, so its score flatters it."""
    tokenizer, model = (
        AutoTokenizer.from_pretrained(name),
        AutoModelForSeq2SeqLM.from_pretrained(name),
    )
    model = peft.get_peft_model(model, peft.LoraConfig(task_type="SEQ_2_SEQ_LM", **_LORA))

    def output(row):
        prompt, answer = row.tokens[: row.prompt_length], row.tokens[row.prompt_length :]
        return model(input_ids=torch.tensor([prompt]), labels=torch.tensor([answer]))

    def rows(pairs):
        texts = ((lesson.messages[-1].content, lesson.answer) for lesson in written(pairs))
        encoded = (map(tokenizer.encode, pair) for pair in texts)
        return [Encoded(prompt + answer, len(prompt)) for prompt, answer in encoded]

    return SimpleNamespace(
        model=model,
        rows=rows,
        loss=lambda _, batch: sum(output(row).loss * row.targets for row in batch),
        is_right=lambda r: output(r).logits[0].argmax(-1).tolist() == r.tokens[r.prompt_length :],
        batch=2,
    )


def pointing(_):
    model, reader = editor.base_network(), Reader(editor.base_tokenizer())

    def is_right(lesson):
        logits, move = Logits(*(each[0] for each in model(*batched([lesson.inputs])))), ()
        for _ in range(4):
            values, allowed = choices(logits, lesson.code, move)
            move += (allowed[int(values[allowed.start : allowed.stop].argmax())],)
        return move in lesson.change.moves

    def rows(pairs):
        return editor.lessons(reader, pairs)

    return SimpleNamespace(model=model, rows=rows, loss=loss_of, is_right=is_right, batch=8)


FORMS = {
    "The editor": pointing,
    "google/flan-t5-small": seq2seq,
    "HuggingFaceTB/SmolLM2-135M": causal,
    "HuggingFaceTB/SmolLM2-360M": causal,
}


@click.command()
@click.option("--minutes", default=2.0, show_default=True, help="Of training, for each.")
@click.option("--rows", default=100, show_default=True, help="To score on.")
def main(minutes, rows):
    threads = load()
    unseen = [t for t in threads if t.organisation in UNSEEN_ORGANISATIONS and not t.is_test]
    taught = one_line_changes(taught_threads(threads, SHARED / "data"), round(2500 * minutes))
    asked = one_line_changes(unseen, rows)
    for name, make in FORMS.items():
        torch.manual_seed(0)
        form = make(name)
        options = Options(epochs=1, minutes=minutes, batch_size=form.batch)
        options = replace(options, learning_rate=5e-4 if make is pointing else 1e-3)
        with tempfile.TemporaryDirectory() as folder:
            loop = Loop(Path(folder), options, name)
            loop.run(form.model, form.loss, form.rows(taught), [], lambda done, loss: None)
        form.model.eval()
        with torch.no_grad():
            right = sum(map(form.is_right, form.rows(asked)))
        click.echo(f"{name}: read {loop.progress.rows:,} rows, and got {right} of {len(asked)}")


if __name__ == "__main__":
    main()
