PYTHON ?= python3
BIN := .venv/bin
FULL_MODEL ?= full-model

.PHONY: demo test test-slow lint docs data

demo: .venv/.runs
	$(BIN)/neolex build examples/posts.jsonl -o demo-model
	$(BIN)/neolex explain sourd -m demo-model
	echo "Tbh ur dog is sooo cute, ion know how u do it" | $(BIN)/neolex normalize -m demo-model

test: .venv/.tests
	$(BIN)/pytest -n 2 --dist loadfile -m "not slow"

test-slow: .venv/.tests .venv/.llm
	NEOLEX_TEST_TRANSFORMERS=$(CURDIR)/.venv/llm/bin/transformers $(BIN)/pytest -m slow

lint: .venv/.tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/.docs
	$(BIN)/python scripts/write_commands.py
	$(BIN)/mkdocs build --strict
	@echo "The manual is at site/index.html. To search it, run: $(BIN)/mkdocs serve"

# make data CORPORA=FOLDER [GOLD=categories.tsv] [FULL_MODEL=FOLDER]
data: .venv/.trains
	$(if $(CORPORA),,$(error give the folder of corpora, as in: make data CORPORA=FOLDER))
	$(BIN)/python scripts/make_data.py "$(CORPORA)" "$(FULL_MODEL)" $(if $(GOLD),--gold "$(GOLD)")

.venv/.trains: .venv/.runs
	$(BIN)/pip install --quiet -e ".[train]"
	touch $@

.venv/.docs: .venv/.runs
	$(BIN)/pip install --quiet -e ".[docs]"
	touch $@

.venv/.runs: pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -e .
	touch $@

# The server for the test with a real language model. It has its own environment, or spaCy would import PyTorch.
.venv/.llm: | .venv/.runs
	$(PYTHON) -m venv .venv/llm
	.venv/llm/bin/pip install --quiet --no-compile torch==2.13.0 "transformers[serving]==5.27.1"
	touch $@

.venv/.tests: .venv/.runs
	$(BIN)/pip install --quiet -e ".[test,lint]"
	touch $@
