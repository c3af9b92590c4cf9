"""shoal as others get it: installed and then moved, fetched by their project, or in a Debian package."""

import os
import re
import shlex
import shutil
import sys

import machine
import numpy as np
import primes
import pytest
from binding import BUILD, ROOT
from machine import output_of

CONSUMER = machine.TESTS / "consumer"
CONSUMER_PRINTS = "3 4 6\n3 4 6\n"


def cached(build, name):
    return re.search(rf"^{name}:\w+=(.*)", (build / "CMakeCache.txt").read_text(), re.MULTILINE)[1]


@pytest.fixture(scope="module")
def build():
    if not (BUILD / "CMakeCache.txt").exists() or cached(BUILD, "CMAKE_CACHEFILE_DIR") != str(BUILD):
        pytest.skip("the build was made elsewhere, so it cannot be installed")
    return BUILD


def install(build, *options, **settings):
    # Naming the only component spares install_manifest.txt, which may list a real installation.
    output_of("cmake", "--install", build, "--component", "Unspecified", *options, **settings)


@pytest.fixture(scope="module")
def prefix(build, tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    install(build, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved here")


@pytest.fixture
def libraries(prefix):
    return prefix / cached(BUILD, "CMAKE_INSTALL_LIBDIR")


def check_column_means(command, folder, device="cpu"):
    frame = np.random.default_rng(5).integers(-32768, 32768, (64, 48), dtype=np.int16)
    np.save(folder / "frame.npy", frame)
    printed = output_of(command, "--device", device, "mean(a, axis=0)", f"a={folder / 'frame.npy'}")
    assert list(map(float, printed.split())) == list(frame.mean(axis=0))


def loaded_library(program):
    return os.path.realpath(re.search(r"libshoal\.so\.0 => (.*) \(", output_of("ldd", program))[1])


def configure_consumer(folder, *options):
    return machine.run("cmake", "-S", CONSUMER, "-B", folder, *options)


def build_consumer(folder, *options):
    """Gives the flags that the consumer's own file was compiled with."""
    configured = configure_consumer(folder, *options)
    assert configured.returncode == 0, configured.stderr
    commands = output_of("cmake", "--build", folder, "--verbose").splitlines()
    return shlex.split(next(line for line in commands if "main.c.o -c" in line))


def pkg_config(libraries, *options):
    return shlex.split(output_of("pkg-config", *options, "shoal", PKG_CONFIG_PATH=libraries / "pkgconfig"))


def test_the_command_gives_column_means_through_a_link(prefix, libraries, tmp_path, device):
    (tmp_path / "shoal").symlink_to(prefix / "bin" / "shoal")
    check_column_means(tmp_path / "shoal", tmp_path, device)
    assert loaded_library(prefix / "bin" / "shoal") == os.path.realpath(libraries / "libshoal.so")


def test_shoal_primes_finds_a_factor_and_its_module_for_mpi(prefix, tmp_path):
    if not primes.PROGRAM.exists():
        pytest.skip("shoal-primes is not built")
    job = [prefix / "bin" / "shoal-primes", "tf", 11, 1, 6, "--device", "cpu"]
    assert primes.succeed(tmp_path, *primes.mpirun(2), *job).stdout.count("M11 has a factor: 23 ") == 1


def test_nothing_points_at_the_checkout_or_the_first_prefix(prefix):
    files = [path for path in prefix.rglob("*") if path.is_file()]
    assert {path.name for path in files} >= {path.name for path in (ROOT / "include").rglob("*.h")}
    for path in files:
        assert path.resolve().is_relative_to(prefix.resolve())
        is_binary = path.read_bytes().startswith(b"\x7fELF")  # debugging information may name the sources
        text = output_of("readelf", "-d", path) if is_binary else path.read_text(errors="replace")
        assert not [place for place in [f"{ROOT}/", f"{BUILD}/", f"{prefix.parent}/first"] if place in text], path


@pytest.mark.parametrize("compiler", ["cc", "c++"])
def test_pkg_config(libraries, tmp_path, compiler):
    flags = pkg_config(libraries, "--cflags", "--libs")
    assert "-ffp-contract=off" in flags
    assert ["shoal", *pkg_config(libraries, "--modversion")] == output_of(BUILD / "bin" / "shoal", "--version").split()
    output_of(compiler, CONSUMER / "main.c", "-o", tmp_path / "main", *flags)
    assert output_of(tmp_path / "main", LD_LIBRARY_PATH=libraries, SHOAL_DEVICE="cpu") == CONSUMER_PRINTS


# clang++ 14 would take the file for C++14.
@pytest.mark.parametrize(("language", "compiler"), [("C", "cc"), ("CXX", "clang++")])
def test_find_package(prefix, libraries, tmp_path, language, compiler):
    machine.need(compiler)
    options = [f"-DLANGUAGE={language}", f"-DCMAKE_{language}_COMPILER={compiler}", "-DWANTED=0.1"]
    assert "-ffp-contract=off" in build_consumer(tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}", *options)
    assert output_of(tmp_path / "main", SHOAL_DEVICE="cpu") == CONSUMER_PRINTS
    assert loaded_library(tmp_path / "main") == os.path.realpath(libraries / "libshoal.so")
    assert 'compatible with requested version "99"' in " ".join(
        configure_consumer(tmp_path, "-DWANTED=99").stderr.split()
    )


def test_a_program_from_before_the_soname_had_a_version(prefix, libraries, tmp_path):
    """It is linked against a library that has the same functions under the old soname."""
    names = machine.exported_names(libraries / "libshoal.so")
    (tmp_path / "old.c").write_text("".join(f"void {name}(void) {{}}\n" for name in names))
    output_of("cc", "-shared", tmp_path / "old.c", "-Wl,-soname,libshoal.so", "-o", tmp_path / "libshoal.so")
    output_of("cc", CONSUMER / "main.c", f"-I{prefix / 'include'}", f"-L{tmp_path}", "-lshoal", "-o", tmp_path / "main")
    assert "[libshoal.so]" in output_of("readelf", "-d", tmp_path / "main")
    for folder in [libraries, BUILD / "lib"]:
        assert output_of(tmp_path / "main", LD_LIBRARY_PATH=folder, SHOAL_DEVICE="cpu") == CONSUMER_PRINTS


@pytest.mark.parametrize("device", ["opencl"], indirect=True)
@pytest.mark.parametrize("folder", ["libraries", "tmp_path"], ids=["installed", "through a link"])
@pytest.mark.parametrize("is_relative", [False, True], ids=["absolute", "relative"])
def test_the_fft_module_is_found_beside_the_real_library(request, libraries, tmp_path, device, folder, is_relative):
    if not (libraries / "libshoal-vkfft.so").exists():
        pytest.skip("shoal was built without VkFFT")
    (tmp_path / "libshoal.so").symlink_to(libraries / "libshoal.so")
    folder = request.getfixturevalue(folder)
    code = f"""
import ctypes as c, os
os.chdir({str(folder)!r})
library = c.CDLL({"./libshoal.so" if is_relative else str(folder / "libshoal.so")!r})
os.chdir("/")
library.shoal_eval_bound.restype = c.c_void_p
assert library.shoal_eval_bound(b"fft.fft([1j, 2, 3, 4])", 0, None) and library.shoal_sync() == 0
print(open("/proc/self/maps").read())
"""
    printed = output_of(sys.executable, "-c", code, SHOAL_DEVICE=device)
    assert os.path.realpath(libraries / "libshoal-vkfft.so") in printed


def test_destdir_holds_everything(build, tmp_path):
    install(build, "--prefix", tmp_path / "final", DESTDIR=tmp_path / "stage")
    assert os.listdir(tmp_path) == ["stage"]
    check_column_means(f"{tmp_path}/stage{tmp_path}/final/bin/shoal", tmp_path)


@pytest.mark.parametrize("name", ["lib64", "lib/x86_64-linux-gnu"])
def test_other_library_folders(tmp_path, name):
    """Configuring is enough to write the paths, and a build would take a minute."""
    output_of("cmake", "-S", ROOT, "-B", tmp_path / "build", f"-DCMAKE_INSTALL_LIBDIR={name}")
    (tmp_path / name / "pkgconfig").mkdir(parents=True)
    shutil.copy(tmp_path / "build" / "shoal.pc", tmp_path / name / "pkgconfig")
    flags = pkg_config(tmp_path / name, "--cflags-only-I", "--libs-only-L")
    assert [os.path.normpath(flag[2:]) for flag in flags] == [str(tmp_path / "include"), str(tmp_path / name)]
    assert f'NEW_RPATH "\\$ORIGIN/../{name}"' in (tmp_path / "build" / "cmake_install.cmake").read_text()


def test_shoal_primes_is_left_out_where_a_library_is_absent(tmp_path):
    said = output_of("cmake", "-S", ROOT, "-B", tmp_path, "-DPRIMES_cjson_LIBRARY=OFF")
    assert "shoal-primes is left out: to have it, install libcjson-dev\n" in said


def test_fetch_content_builds_only_the_library_and_leaves_its_parent_alone(tmp_path):
    repository, parent = tmp_path / "repository", tmp_path / "parent"
    for folder in ["cmake", "include", "src"]:  # so the configuration fails if it looks for anything else
        shutil.copytree(ROOT / folder, repository / folder)
    shutil.copy(ROOT / "CMakeLists.txt", repository)
    git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"]
    for step in [["init", "-b", "main"], ["add", "."], ["commit", "-m", "All"]]:
        output_of(*git, *step)

    # VkFFT's module is left out for time.
    options = ["-DLANGUAGE=C", f"-DREPOSITORY={repository.as_uri()}", "-DCMAKE_C_FLAGS=-ffast-math", "-DVKFFT_INCLUDE="]
    flags = build_consumer(parent, *options)
    assert [flag for flag in flags if flag.startswith(("-f", "-W", "-O", "-D", "-std"))] == [
        "-ffast-math",
        "-ffp-contract=off",
    ]
    assert output_of(parent / "main", SHOAL_DEVICE="cpu") == CONSUMER_PRINTS
    assert cached(parent, "CMAKE_BUILD_TYPE") == ""
    assert not {"bin", "lib", "compile_commands.json", "CPackConfig.cmake"} & set(os.listdir(parent))
    output_of("cmake", "--install", parent, "--prefix", tmp_path / "prefix")
    assert not (tmp_path / "prefix").exists()


def test_the_debian_package(build, tmp_path):
    machine.need("dpkg-shlibdeps")
    # With another generator's name, cpack does not build first, under the feet of the other tests.
    options = ["-D", f"CPACK_INSTALL_CMAKE_PROJECTS={build};shoal;Unspecified;/", "-D", "CPACK_CMAKE_GENERATOR=Ninja"]
    output_of("cpack", "--config", build / "CPackConfig.cmake", "-B", tmp_path, *options)
    (package,) = tmp_path.glob("shoal_*_*.deb")
    depends = output_of("dpkg-deb", "--field", package, "Depends")
    programs = output_of("readelf", "-d", *(build / "bin").iterdir())
    linked = re.findall(r"libcsv|libpng|libtiff|libgmp|libprimesieve|libcjson", programs)
    assert all(name in depends for name in ["gcc", "libc6 (", *linked])
    assert not re.search("blas|fftw", depends)
    assert "libopenblas0" in output_of("dpkg-deb", "--field", package, "Recommends")
    assert "ldconfig" in output_of("dpkg-deb", "--info", package, "postinst")
    output_of("dpkg-deb", "--extract", package, tmp_path / "root")
    check_column_means(tmp_path / "root/usr/bin/shoal", tmp_path)


@pytest.mark.parametrize(
    "name", ["shoal.1", "shoal-primes.1", "shoal.3", "shoal_for.3", "shoal_read.3", "shoal_error.3"]
)
def test_man_finds_a_page(prefix, name):
    title, section = name.split(".")
    page = output_of("man", section, title, MANPATH=prefix / "share" / "man")
    assert title in page.partition("SYNOPSIS")[0].partition("NAME")[2]
