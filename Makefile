# For people. CMake does the building, in build/.
JOBS := $(shell nproc)
CMAKE_OPTIONS ?=
PYTHON := build/venv/bin/python
PACKAGES := gcc libc6-dev cmake libcsv-dev libpng-dev libtiff-dev libgmp-dev libprimesieve-dev libcjson-dev zlib1g-dev \
	libfftw3-double3 libfftw3-single3
VKFFT_PACKAGES := libvkfft-dev opencl-c-headers ocl-icd-opencl-dev
RESULTS := build/results
WINDOWS := build/windows
WINDOWS_FORMATS := build/windows-formats
MAKEFLAGS += --no-print-directory

.PHONY: all run install deb test lint bench clean test-builds windows test-windows
.PHONY: test-packages lint-packages windows-packages wine-packages

all:
	@scripts/need-packages $(PACKAGES)
	@cmake -B build -DCMAKE_TARGET_MESSAGES=OFF $(CMAKE_OPTIONS) --log-level=WARNING
	@cmake --build build -j $(JOBS)

run: all
	@build/examples/tour

# The loader finds a new library in /usr/local only through its cache, which is root's to refresh.
install: all
	DESTDIR="$(DESTDIR)" cmake --install build $(if $(PREFIX),--prefix "$(PREFIX:~/%=$(HOME)/%)")
	@if [ -z "$(DESTDIR)" ] && [ -w /etc/ld.so.cache ]; then /sbin/ldconfig; fi

# A build of its own, since only the prefix /usr gives Debian's folder for libraries.
deb:
	@scripts/need-packages $(PACKAGES) $(VKFFT_PACKAGES) dpkg-dev file
	@cmake -B build/deb -DCMAKE_INSTALL_PREFIX=/usr $(CMAKE_OPTIONS) --log-level=WARNING
	@cmake --build build/deb -j $(JOBS)
	@cpack --config build/deb/CPackConfig.cmake -B build

# Cross-compiles into $(WINDOWS)/64 and $(WINDOWS)/32. With WINDOWS_FORMATS empty, shoal.exe lacks CSV, PNG and TIFF.
windows: windows-packages $(WINDOWS_FORMATS:%=%/licences/zlib.txt)
	cmake -B $(WINDOWS)/work64 --toolchain cmake/mingw64.cmake -DCMAKE_FIND_ROOT_PATH="$(abspath $(WINDOWS_FORMATS))" \
		$(CMAKE_OPTIONS) --log-level=WARNING --no-warn-unused-cli
	cmake -B $(WINDOWS)/work32 --toolchain cmake/mingw32.cmake -DSHOAL_COMMAND=OFF \
		$(CMAKE_OPTIONS) --log-level=WARNING --no-warn-unused-cli
	for bits in 64 32; do cmake --build $(WINDOWS)/work$$bits -j $(JOBS) && \
		cmake --install $(WINDOWS)/work$$bits --prefix $(WINDOWS)/$$bits --strip >/dev/null || exit 1; done
	$(if $(WINDOWS_FORMATS),cp -r $(WINDOWS_FORMATS)/licences $(WINDOWS)/64/share/doc/shoal)

windows-packages:
	@scripts/need-packages cmake gcc-mingw-w64-x86-64-win32 gcc-mingw-w64-i686-win32 libvkfft-dev opencl-c-headers \
		libz-mingw-w64-dev dpkg-dev

%/licences/zlib.txt: scripts/windows-formats | windows-packages
	scripts/windows-formats $*

# To be quick, this build is not optimised, and has the file formats' libraries only if `make windows` has built them.
test-windows: wine-packages $(PYTHON)
	$(MAKE) windows WINDOWS=build/windows-test WINDOWS_FORMATS=$(wildcard $(WINDOWS_FORMATS)) \
		CMAKE_OPTIONS="$(CMAKE_OPTIONS) -DCMAKE_BUILD_TYPE=None"
	$(PYTHON) -m pytest -n $(JOBS) --confcutdir=tests/windows tests/windows $(TESTS)

wine-packages:
	@scripts/need-packages wine wine64 ocl-icd-libopencl1 pocl-opencl-icd clang lld

test: test-builds $(PYTHON)
	$(PYTHON) -m pytest -n $(JOBS) --dist worksteal $(TESTS)

test-packages:
	@scripts/need-packages $(PACKAGES) $(VKFFT_PACKAGES) g++ libcmocka-dev ocl-icd-libopencl1 pocl-opencl-icd \
		gfortran locales openmpi-bin libopenmpi-dev libopenblas-dev libfftw3-dev libclblast-dev \
		git pkgconf dpkg-dev file man-db gmp-ecm

test-builds: test-packages
	cmake -B build -DSHOAL_TESTS=ON $(CMAKE_OPTIONS)
	cmake --build build -j $(JOBS)
	cmake -B build/sanitize -DSHOAL_TESTS=ON -DSHOAL_SANITIZE=ON -DSHOAL_PRIMES=OFF $(CMAKE_OPTIONS)
	cmake --build build/sanitize -j $(JOBS)

lint: lint-packages test-builds $(PYTHON)
	scripts/lint

lint-packages:
	@scripts/need-packages git clang clang-format clang-tidy gcc-mingw-w64-x86-64-win32

# The peers are whichever your own Python has. Without NumPy there, the tests' Python serves.
bench: SHELL := bash -o pipefail
bench: all
	cmake --build build -j $(JOBS) --target benchmarks
	@rm -rf $(RESULTS) && mkdir $(RESULTS)
	@python=python3; python3 -c 'import numpy' 2>/dev/null || { python=$(PYTHON); $(MAKE) $(PYTHON); } && \
		$$python -u bench/run.py --json $(RESULTS)/run.json $(BENCH) | tee $(RESULTS)/run.txt
	python3 -u bench/host_loops.py | tee $(RESULTS)/host_loops.txt
	python3 bench/large_numbers.py | tee $(RESULTS)/large_numbers.txt
	python3 bench/chart.py $(RESULTS)/run.json $(RESULTS)/large_numbers.txt -o $(RESULTS)/speed.svg

$(PYTHON): requirements-dev.txt
	@scripts/need-packages python3 python3-venv
	rm -rf build/venv
	python3 -m venv --copies build/venv
	$(PYTHON) -m pip install --quiet -r requirements-dev.txt || { rm -rf build/venv; exit 1; }

clean:
	rm -rf build
