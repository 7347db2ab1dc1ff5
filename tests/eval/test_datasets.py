import hashlib
import json
from dataclasses import replace

import pytest

from eval.cli.main import main
from eval.datasets import revision
from eval.datasets.archives import contents_digest, pack
from eval.datasets.catalog import File, catalog
from eval.datasets.download import fetch
from eval.datasets.official import load_uddin
from eval.datasets.sentiment import load_pooled
from eval.datasets.splits import normalise
from eval.datasets.toxicity import load_incivility, load_toxicr
from eval.revision.benchmarks import load_benchmark
from models.errors import NitmendError
from tests.fakes.loopback import Loopback, Response, route
from tests.support import invoke, write_json_lines

CONTENT = b"text,label\n"
FILE = File("sets/a.csv", "lab/data", "c0ffee", "data/a b.csv", hashlib.sha256(CONTENT).hexdigest())


class Downloads(Loopback):
    content = CONTENT

    @route("GET", "/lab/data/raw/c0ffee/data/a%20b.csv")
    def file(self, request):
        return Response(200, self.content)

    @route("GET", "/lab/data/archive/c0ffee.tar.gz")
    def archive(self, request):
        return Response(200, pack({"data-c0ffee/results/1.txt": b"x", "data-c0ffee/other": b"y"}))


@pytest.fixture
def host():
    with Downloads() as fake:
        yield fake


def test_a_file_is_downloaded_once(host, tmp_path):
    assert [fetch(FILE, tmp_path, host.url) for _ in range(2)] == [True, False]
    assert ((tmp_path / FILE.name).read_bytes(), len(host.requests)) == (CONTENT, 1)


def test_a_folder_is_pinned_by_its_contents(host, tmp_path):
    folder = replace(FILE, path="results/", sha256=contents_digest({"results/1.txt": b"x"}))
    fetch(folder, tmp_path, host.url)
    assert folder.state(tmp_path) == "verified"


def test_a_changed_or_missing_download_is_not_kept(host, tmp_path):
    host.content = b"something else"
    with pytest.raises(NitmendError, match="wrong SHA-256"):
        fetch(FILE, tmp_path, host.url)
    with pytest.raises(NitmendError, match="HTTP 404"):
        fetch(replace(FILE, commit="gone"), tmp_path, host.url)
    assert not list(tmp_path.iterdir())


def test_the_reference_data_verifies_and_an_empty_folder_does_not(shared, tmp_path):
    assert invoke(main, "datasets", "verify", "--data-dir", shared / "data").exit_code == 0
    result = invoke(main, "datasets", "verify", "toxicr", "--data-dir", tmp_path)
    assert (result.exit_code, "missing: toxicity/toxicr.xlsx" in result.stdout) == (1, True)
    listed = json.loads(invoke(main, "datasets", "list", "--data-dir", tmp_path, "--json").stdout)
    assert [each["name"] for each in listed] == list(catalog())


@pytest.mark.parametrize("load", [load_pooled, load_toxicr, load_incivility])
def test_no_test_text_is_trained_or_tuned_on(shared, load):
    train, valid, test = ({normalise(row.text) for row in part} for part in load(shared / "data"))
    assert min(map(len, (train, valid, test))) > 500
    assert test.isdisjoint(train | valid)


def test_revision_rows_give_nothing_away(shared):
    tested = revision.load(shared / "data", "codereviewer-test")
    assert len(tested) == 2425
    assert sum(row.request.source.startswith(("-", "+")) for row in tested) < 10
    seen = {
        (row.request.source, row.request.comment) for row in revision.load_training(shared / "data")
    }
    assert seen.isdisjoint((row.request.source, row.request.comment) for row in tested)


def test_official_files_take_the_place_of_the_stand_ins(tmp_path):
    for name in "official/codereviewer", "official/tufano2022":
        (tmp_path / name).mkdir(parents=True)
    record = {"old": " a\n-b", "new": " a\n+c", "comment": "Use c", "lang": "py"}
    line = "<code>f(<START> x <END>);</code><technical_language>y</technical_language>\tf(y);\n"
    for part in "train", "test":
        write_json_lines(tmp_path / f"official/codereviewer/ref-{part}.jsonl", [record])
        (tmp_path / f"official/tufano2022/{part}.tsv").write_text(line)
    found = [load_benchmark(tmp_path, n) for n in ("codereviewer", "tufano", "tufano-no-comment")]
    assert [(b.test[0].request.source, b.test[0].request.comment, b.difference) for b in found] == [
        ("a\nb\n", "Use c", ""),
        ("f(x);\n", "y", ""),
        ("f(x);\n", "", ""),
    ]


def test_uddins_file_is_read_and_never_fetched(tmp_path):
    with pytest.raises(NitmendError, match="may not be copied"):
        load_uddin(tmp_path)
    (tmp_path / "official").mkdir()
    (tmp_path / "official/uddin.csv").write_text(
        "tid,sent,ManualLabel\n1,Fast,p\n2,It is a jar,o\n"
    )
    assert [unit.label for unit in load_uddin(tmp_path)] == ["positive", "neutral"]
