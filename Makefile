PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
# On Linux, PyPI's torch brings several GB of CUDA libraries, so without a GPU the small build is tried first.
# `make install CPU_TORCH_INDEX=` skips that.
ifeq ($(shell uname)$(shell command -v nvidia-smi),Linux)
CPU_TORCH_INDEX ?= https://download.pytorch.org/whl/cpu
endif

.PHONY: install demo run test test-cluster test-wheel lint requirements

install: $(INSTALLED)

$(INSTALLED): pyproject.toml requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "newswinnow needs Python 3.11 or later: name one, as in `make run PYTHON=python3.12`.")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
ifneq ($(CPU_TORCH_INDEX),)
	-$(BIN)/pip install --constraint requirements.txt --no-deps --retries 1 --timeout 15 --index-url $(CPU_TORCH_INDEX) torch
endif
	$(BIN)/pip install --constraint requirements.txt --editable '.[dev]'
	touch $@

demo: install
	$(BIN)/newswinnow demo $(ARGS)

run: install
	$(BIN)/newswinnow serve $(ARGS)

test: install
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 3 --dist loadfile $(ARGS)

test-cluster: install
	OMP_NUM_THREADS=1 $(BIN)/pytest -m cluster --numprocesses 2 --dist loadfile --no-loadscope-reorder $(ARGS)

test-wheel: install
	tests/installing/wheel.sh

lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# torch's GPU libraries are left out: they differ by build, and the build that is installed names its own.
requirements:
	test -x $(BIN)/uv || $(BIN)/pip install uv
	$(BIN)/uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 --no-annotate --quiet \
		--custom-compile-command 'make requirements' --output-file requirements.txt
	sed -E '/^(nvidia|cuda|triton)/d' requirements.txt > requirements.new && mv requirements.new requirements.txt
