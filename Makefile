# Each target sets up the environment that it needs. PYTHON must be 3.11 or newer.
PYTHON ?= python3
BIN := .venv/bin
STRICT := $(BIN)/jupyter-book build . --all -W -n --keep-going

# A filled cache of the corpora beside the checkout saves the downloads.
ifneq ($(wildcard ../shared/data),)
export VEXLIB_DATA ?= $(abspath ../shared/data)
endif

.PHONY: book test check record lint test-install lab models bench clean
.PRECIOUS: .venv-%/ready

# Run every chapter, and leave the site in _build/html.
book: .venv/ready
	$(BIN)/jupyter-book build . --all

# The quick tests.
test: .venv/ready
	$(BIN)/python -m pytest

# Recompute everything; fail on a warning, a missing corpus or a drifted number; then test the site in a browser.
check: .venv/ready
	rm -rf _build
	VEXLIB_BOOK=check $(STRICT)
	$(BIN)/python -m pytest tests/site

# Accept the numbers as they now are into data/results.
record: .venv/ready
	VEXLIB_BOOK=record $(STRICT)

lint: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Install from a wheel and from git, outside the checkout, and run every command offline.
test-install: .venv/ready
	$(BIN)/python -m pytest tests/install

# Open the chapters as notebooks.
lab: .venv/ready
	$(BIN)/jupytext-config --settings-file .venv/share/jupyter/lab/settings/overrides.json set-default-viewer myst markdown
	$(BIN)/jupyter lab book

# Train the bundled models again. Each step uses those before it.
models: .venv-models/ready
	for step in labellers markov words targets encoder grouping; do \
		.venv-models/bin/python -m training.$$step || exit; \
	done

# Measure vexlib beside its peers. ONLY names the benchmarks to run.
bench: .venv-bench/ready
	.venv-bench/bin/python -m bench $(ONLY)

# Remove what was built, but keep the environments.
clean:
	rm -rf _build build dist .*_cache

.venv/ready: requirements.txt pyproject.toml
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet -r $<
	touch $@

.venv-%/ready: requirements-%.txt requirements.txt pyproject.toml
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet -r $<
	touch $@
