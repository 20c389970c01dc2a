PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-slow lint

demo: .venv/.runs
	$(BIN)/neolex build examples/posts.jsonl -o demo-model
	$(BIN)/neolex explain sourd -m demo-model
	echo "Tbh ur dog is sooo cute, ion know how u do it" | $(BIN)/neolex normalize -m demo-model

test: .venv/.tests
	$(BIN)/pytest -n 2 --dist loadfile -m "not slow"

test-slow: .venv/.tests
	$(BIN)/pytest -m slow

lint: .venv/.tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/.runs: pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -e .
	touch $@

.venv/.tests: .venv/.runs
	$(BIN)/pip install --quiet -e ".[test,lint]"
	touch $@
