# For people. CMake does the building, in build/.
JOBS := $(shell nproc)
CMAKE_OPTIONS ?=
PYTHON := build/venv/bin/python
MAKEFLAGS += --no-print-directory

.PHONY: all run test lint bench clean test-builds

all:
	@scripts/need-packages gcc libc6-dev cmake libcsv-dev libpng-dev libtiff-dev
	@cmake -B build $(CMAKE_OPTIONS) --log-level=WARNING
	@cmake --build build -j $(JOBS)

run: all
	@build/examples/tour

test: test-builds $(PYTHON)
	$(PYTHON) -m pytest -n $(JOBS) $(TESTS)

test-builds:
	@scripts/need-packages gcc g++ libc6-dev cmake libcmocka-dev ocl-icd-libopencl1 pocl-opencl-icd opencl-c-headers \
		locales openmpi-bin libopenmpi-dev libcsv-dev libpng-dev libtiff-dev \
		libopenblas-dev libfftw3-dev libclblast-dev libvkfft-dev ocl-icd-opencl-dev
	cmake -B build -DSHOAL_TESTS=ON $(CMAKE_OPTIONS)
	cmake --build build -j $(JOBS)
	cmake -B build/sanitize -DSHOAL_TESTS=ON -DSHOAL_SANITIZE=ON $(CMAKE_OPTIONS)
	cmake --build build/sanitize -j $(JOBS)

lint: test-builds $(PYTHON)
	@scripts/need-packages git clang clang-format clang-tidy
	scripts/lint

# The peers are whichever your own Python has. Without NumPy there, the tests' Python serves.
bench: all
	cmake --build build -j $(JOBS) --target benchmarks
	@if python3 -c 'import numpy' 2>/dev/null; then python3 bench/run.py $(BENCH); \
	else $(MAKE) $(PYTHON) && $(PYTHON) bench/run.py $(BENCH); fi
	python3 bench/host_loops.py

$(PYTHON): requirements-dev.txt
	@scripts/need-packages python3 python3-venv
	rm -rf build/venv
	python3 -m venv --copies build/venv
	$(PYTHON) -m pip install --quiet -r requirements-dev.txt || { rm -rf build/venv; exit 1; }

clean:
	rm -rf build
