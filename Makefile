# Each command works in a POSIX shell and in Windows' cmd alike.
WINDOWS := $(filter Windows_NT,$(OS))
PYTHON ?= $(if $(WINDOWS),python,python3)
BIN := .venv/$(if $(WINDOWS),Scripts,bin)
TOUCH = "$(BIN)/python" -c "open('$@', 'w')"

.PHONY: setup run test lint

setup: .venv/.installed

run: setup
	"$(BIN)/seqlens" app

# Two workers: the tests spend much of their time waiting for processes and the browser.
test: lint
	"$(BIN)/python" -m pytest --numprocesses 2 --dist loadfile

lint: export PYTHONPATH = .
lint: .venv/.installed-dev
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/lint-imports" --no-logo
	"$(BIN)/python" .ci/biome.py ci --error-on-warnings

.venv/.installed: requirements.txt pyproject.toml
	@$(PYTHON) -c "import sys; sys.exit(None if sys.version_info >= (3, 11) else 'seqlens needs Python 3.11 or later. Name one: make PYTHON=python3.12')"
	$(PYTHON) -m venv .venv
	"$(BIN)/python" -m pip install -r requirements.txt
	@$(TOUCH)

.venv/.installed-dev: requirements-dev.txt .venv/.installed
	"$(BIN)/python" -m pip install -r requirements-dev.txt
	@$(TOUCH)
