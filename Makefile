PYTHON ?= $(or $(shell command -v python$$(cat .python-version)),python3)
BIN := .venv/bin
SLOW ?= slow
PYTEST := $(BIN)/pytest --numprocesses=auto --dist=worksteal

.PHONY: run test test-all lint bench drills reference install

run: install
	$(BIN)/sim run eram --levels 1-500

test: .venv/testing
	$(BIN)/python -m compileall -q core sim plugins examples/classics  # or each process that a test starts may do it again
	$(PYTEST) -m 'not slow'

test-all: test .venv/developing tests/node_modules
	$(PYTEST) -m '$(SLOW)'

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
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 14) and "Turnloom needs Python 3.14 or later: try make PYTHON=python3.14")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable .
	@touch $@

.venv/testing: .venv/installed
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[test]' --editable examples/classics
	@touch $@

.venv/developing: .venv/testing
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	@touch $@

tests/node_modules: tests/package.json
	npm install --prefix tests --no-package-lock --no-audit --no-fund --silent
	@touch $@
