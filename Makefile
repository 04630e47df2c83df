PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test lint

demo: $(VENV)/.product
	@$(BIN)/senti-tf predict --text="Loving the new update 😍" --text="The login page doesn't load" \
		--text="Doors open at 7" --text="Très bon accueil, je reviendrai"
	@$(BIN)/senti-tf predict --text="The app is great but delivery is awful" \
		--topic=app --topic=delivery

test: $(VENV)/.tools
	$(BIN)/pytest --numprocesses=2 --dist=loadfile

lint: $(VENV)/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(VENV)/.product: setup.py
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.tools: $(VENV)/.product
	$(BIN)/pip install --quiet --editable ".[test,lint]"
	touch $@
