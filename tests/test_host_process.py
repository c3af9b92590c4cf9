"""The library as a guest in a process: its threads, its locale, and being loaded and unloaded."""

from machine import run_python


def test_the_thread_count_does_not_change_a_sum():
    code = """
a = np.random.default_rng(1).normal(size=(1201, 1003))
print([result.tobytes().hex() for result in evaluate('sum(a), sum(a, 0), mean(a, 1)', a=a)])
"""
    choices = [("serial", 1), ("cpu", 1), ("cpu", 3), ("cpu", 16)]
    assert len({run_python(code, SHOAL_DEVICE=name, SHOAL_THREADS=count).stdout for name, count in choices}) == 1


def test_the_library_is_loaded_used_and_unloaded_twice(device):
    code = """
import _ctypes
path, total = library._name, c.c_int()
for _ in range(2):
    _ctypes.dlclose(library._handle)
    library = c.CDLL(path)
    assert library.shoal_eval_read_bound(4, c.byref(total), c.c_int64(1), b'100 + 100', 0, None) == 0
    print(total.value)
_ctypes.dlclose(library._handle)
"""
    assert run_python(code, SHOAL_DEVICE=device).stdout.split() == ["200", "200"]


def test_a_decimal_comma_in_the_host_changes_nothing(device, german_locale):
    code = """
import locale
locale.setlocale(locale.LC_ALL, 'de_DE')
assert locale.localeconv()['decimal_point'] == ','
print(evaluate('2 * 1.5'))
"""
    assert run_python(code, SHOAL_DEVICE=device, LOCPATH=german_locale, SHOAL_MEMORY_LIMIT="0.5G").stdout == "3.0\n"


def test_trimming_gives_idle_memory_back():
    code = """
def resident():
    return int(open('/proc/self/statm').read().split()[1]) * os.sysconf('SC_PAGE_SIZE')

with evaluated('ones(2**24)'):
    pass
before = resident()
library.shoal_trim()
assert before - resident() > 0.9 * 2**27
assert evaluate('sum(sort(ones(2**20)))') == 2**20
"""
    run_python(code, SHOAL_DEVICE="cpu")
