PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench drills reference install

run: install
	$(BIN)/sim run eram --levels 1-500

test: .venv/developing tests/node_modules
	$(BIN)/python -m compileall -q core sim plugins  # or each process that a test starts may do it again
	$(BIN)/pytest --numprocesses=auto --dist=worksteal

lint: .venv/developing tests/node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/mypy --config-file=examples/mypy.ini examples/*.py
	tests/node_modules/.bin/pyright --pythonpath $(BIN)/python examples/typed.py examples/console.py examples/desktop.py

bench: .venv/developing
	$(BIN)/python benchmarks/run.py $(ARGS)

drills: .venv/developing tests/node_modules
	$(BIN)/python benchmarks/run.py --drills $(ARGS)

reference: .venv/developing
	$(BIN)/python docs/make_api.py >docs/api.md

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Turnloom needs Python 3.11 or later: try make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable .
	@touch $@

.venv/developing: .venv/installed
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]' --editable examples/classics
	@touch $@

tests/node_modules: tests/package.json
	npm install --prefix tests --no-package-lock --no-audit --no-fund --silent
	@touch $@
