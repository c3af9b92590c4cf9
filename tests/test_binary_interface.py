"""What libshoal.so offers to the programs that load it, and what it asks of their machines."""

import re

import machine
from binding import BUILD, ROOT
from machine import output_of

LIBRARY = BUILD / "lib" / "libshoal.so"


def dynamic_entries(kind):
    return re.findall(rf"\({kind}\).*\[(.*)\]", output_of("readelf", "-d", LIBRARY))


def test_it_exports_exactly_the_functions_that_the_headers_declare(tmp_path):
    """The compiler lists the declarations, so one that lacks SHOAL_API counts too. mpi.h has only inline functions."""
    headers = [path for path in (ROOT / "include").rglob("*.h") if path.name != "mpi.h" and path.parent.name != "big"]
    (tmp_path / "all.c").write_text("".join(f'#include "{path}"\n' for path in sorted(headers)))
    output_of("gcc", "-fsyntax-only", "-aux-info", tmp_path / "list", tmp_path / "all.c")
    pattern = rf"/\* {re.escape(str(ROOT))}/include/.*? \*/ extern .*?(\w+) \("
    declared = set(re.findall(pattern, (tmp_path / "list").read_text()))
    assert machine.exported_names(LIBRARY) == declared
    assert all(name.startswith("shoal_") for name in declared)


def test_its_soname_has_a_version():
    assert dynamic_entries("SONAME") == ["libshoal.so.0"]


def test_it_is_under_two_megabytes():
    assert LIBRARY.stat().st_size < 2_000_000


def test_it_links_only_the_c_library():
    needed = dynamic_entries("NEEDED")
    assert "libc.so.6" in needed
    assert not [name for name in needed if not re.match(r"lib(c|m|dl|pthread|rt)\.so|ld-linux", name)]
