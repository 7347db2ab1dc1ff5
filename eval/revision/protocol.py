"""The revision paper's protocol: one answer a row, taken as it comes, with no ranker."""

from dataclasses import dataclass

from eval.datasets.splits import sample
from eval.experiments.published import DATASET_NAMES, REVISION_PAPER, PaperRow
from eval.revision.benchmarks import Benchmark, load_benchmark
from eval.revision.cases import revision_case
from eval.runs.answers import CachedModel
from eval.runs.context import Context
from eval.runs.errors import NotRun
from eval.runs.experiment import Case, Option, Outcome, Trial
from eval.runs.files import digest
from models.chat.folder import LOCAL_PREFIX, TUNING_FILE
from models.chat.local import LocalModel, missing_extra
from models.chat.protocol import ChatModel, ModelError
from models.revise.history import Example
from models.revise.llm.examples.pool import ExamplePool
from models.revise.llm.generator import Generator
from models.revise.llm.prompts.catalog import open_prompt
from models.revise.llm.tuning.lessons import lessons_from
from models.revise.llm.tuning.options import DEFAULT_BASE, Options

PAPER_SHARE = 0.06
BASE = Option(DEFAULT_BASE, "The model that is fine-tuned, by Hugging Face name or folder.")
_SHOTS = 3
_FEWEST_TRAINING_ROWS = 8


@dataclass(frozen=True)
class Setting:
    prompt: str = "P1"
    persona: bool = False
    few_shot: bool = False
    share: float = 0.0
    """Of the training rows, to fine-tune on."""

    def trial(self, row: PaperRow, baseline: str = "") -> Trial:
        return Trial(
            REVISION_PAPER,
            row.table,
            DATASET_NAMES[row.dataset],
            row.setting,
            row.published,
            lambda context: self.measure(row.dataset, context),
            note=f"published is {row.model}'s",
            costly="fine-tuning needs a GPU, or hours" if self.share else "",
            flags="" if self.share else "--model NAME",
            baseline="" if baseline == row.setting else baseline,
        )

    def measure(self, dataset: str, context: Context) -> Outcome:
        chat = None if self.share else context.chat()
        benchmark = load_benchmark(context.data_dir, dataset)
        model, named = (chat, chat.name) if chat else self._fine_tuned(benchmark, context)
        pool = ExamplePool.of(lambda: benchmark.train) if self.few_shot else None
        generator = Generator(model, open_prompt(self.prompt, persona=self.persona), pool, _SHOTS)
        cases = context.map(lambda row: _answered(row, generator), context.sample(benchmark.test))
        notes = f"measured with {named}", benchmark.difference
        return Outcome(cases, "; ".join(filter(None, notes)))

    def _fine_tuned(self, benchmark: Benchmark, context: Context) -> tuple[ChatModel, str]:
        try:
            from models.revise.llm.tuning.trainer import train
        except ImportError as error:
            raise NotRun(missing_extra(error)) from error
        size = max(_FEWEST_TRAINING_ROWS, round(len(benchmark.train) * self.share))
        rows = context.sample(sample(benchmark.train, size, context.seed))
        lessons, _ = lessons_from(rows, open_prompt(self.prompt, persona=self.persona))
        base = context.options["base"]
        options = Options(base, prompt=self.prompt, persona=self.persona, seed=context.seed)
        folder = context.cache_dir / "adapters" / digest([options, lessons])[:16]
        if not (folder / TUNING_FILE).is_file():
            train(lessons, [], folder, options)
        name = f"{LOCAL_PREFIX}{folder}"
        model = LocalModel(name, timeout=context.settings.model_timeout)
        return CachedModel(model, context.answers(name)), f"{base}, tuned on {len(lessons)} rows"


def _answered(row: Example, generator: Generator) -> Case:
    try:
        candidates = generator.generate(row.request).candidates
    except ModelError as error:
        if error.unavailable:
            raise
        return revision_case(row, None)
    whole = (each.revised for each in candidates if each.origin == "model.answer")
    return revision_case(row, next(whole, row.request.source))
