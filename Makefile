# Each command works in a POSIX shell and in Windows' cmd alike.
WINDOWS := $(filter Windows_NT,$(OS))
PYTHON ?= $(if $(WINDOWS),python,python3)
BIN := .venv/$(if $(WINDOWS),Scripts,bin)
TOUCH = "$(BIN)/python" -c "open('$@', 'w')"

.PHONY: setup run check test lint model

setup: .venv/.installed

run: setup
	"$(BIN)/seqlens" app

# The linters, and the tests that need no browser, no server and no training.
QUICK := analysis equations figures metrics networks search text
check: lint
	"$(BIN)/python" -m pytest --numprocesses 2 --dist loadfile $(addprefix tests/,$(QUICK))

# Two workers: the tests spend much of their time waiting for processes and the browser.
test: lint
	"$(BIN)/python" -m pytest --numprocesses 2 --dist loadfile

# Trains a shipped model again, as in: make model NAME=en-fr
model: setup
	"$(BIN)/python" -m pip install wordfreq==3.1.1
	"$(BIN)/python" recipes/reproduce.py $(NAME)

lint: export PYTHONPATH = .
lint: .venv/.installed-dev
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/lint-imports" --no-logo
	"$(BIN)/python" .ci/script_tools.py biome ci --error-on-warnings
	"$(BIN)/python" .ci/script_tools.py tsc --project jsconfig.json

.venv/.installed: requirements.txt pyproject.toml
	$(PYTHON) .ci/create_venv.py
	"$(BIN)/python" -m pip install -r requirements.txt
	@$(TOUCH)

.venv/.installed-dev: requirements-dev.txt .venv/.installed
	"$(BIN)/python" -m pip install -r requirements-dev.txt
	@$(TOUCH)
