PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --python .venv --no-deps \
	--build-constraints requirements/build.txt
COMPILE := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate

# The tests start many processes, and each would compile every library that it imports.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint docs lock

demo: .venv/.base
	$(BIN)/nitmend demo

test: .venv/.dev
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/.dev
	$(BIN)/python -m tests.docs.reference
	$(BIN)/python -m tests.docs.picture

# Keeps the pins that still fit. `make lock UPGRADE=--upgrade` moves them all.
lock: $(BIN)/uv
	$(COMPILE) $(UPGRADE) pyproject.toml --all-extras --group dev --output-file requirements/dev.txt \
		--excludes requirements/not-gpu.in --no-emit-package torch \
		--constraints requirements/torch.txt
	$(COMPILE) --upgrade pyproject.toml --output-file requirements/base.txt \
		--constraints requirements/dev.txt
	$(COMPILE) --upgrade pyproject.toml --output-file requirements/action.txt \
		--excludes requirements/not-action.in --constraints requirements/dev.txt
	$(COMPILE) --upgrade pyproject.toml --extra local --output-file requirements/action-local.txt \
		--excludes requirements/not-action.in --excludes requirements/not-gpu.in \
		--constraints requirements/dev.txt --constraints requirements/torch.txt

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements/uv.txt

.venv/.base: pyproject.toml requirements/base.txt | $(BIN)/uv
	$(INSTALL) --requirement requirements/base.txt --editable .
	@touch $@

# pip, not uv, installs torch: it takes a CPU build wherever its own settings offer one.
.venv/.dev: .venv/.base requirements/dev.txt requirements/torch.txt
	$(INSTALL) --requirement requirements/dev.txt
	$(BIN)/pip install --quiet --no-compile --requirement requirements/torch.txt
	@touch $@
