"""The BLAS and FFT libraries as guests in a process: loading, threads, forks and memory."""

import os
import shutil

import binding
import pytest
from machine import run_python, thin_out

WORK = """
a = np.random.default_rng(1).integers(-4, 5, (40, 64)).astype('float32')
def multiply(): assert (evaluate('a @ a.T', a=a) == a @ a.T).all()
def transform(rows=3): assert np.allclose(evaluate('fft.rfft(a)', a=a[:rows]), np.fft.rfft(a[:rows]), atol=1e-3)
"""
REFUSALS = """
for work in [multiply, transform]:
    try: work()
    except ShoalError as error: print(str(error).splitlines()[0])
"""


@pytest.mark.parametrize(
    ("name", "packages"), [("cpu", ["libopenblas0", "libfftw3-single3"]), ("opencl", ["libclblast1", "libvkfft-dev"])]
)
def test_a_missing_library_names_its_package(tmp_path, name, packages):
    if binding.library.shoal_use(name.encode()):
        pytest.skip(f"there is no {name} device")
    for broken in ["libopenblas.so.0", "libfftw3f.so.3", "libclblast.so.1"]:
        (tmp_path / broken).touch()
    alone = shutil.copy(binding.BUILD / "lib" / "libshoal.so", tmp_path)
    code = f"import binding\nbinding.library = c.CDLL({str(alone)!r})\n"
    code += "for name in ['error', 'create', 'shape']:\n"
    code += "    getattr(binding.library, f'shoal_{name}').restype = getattr(library, f'shoal_{name}').restype\n"
    errors = run_python(
        code + WORK + REFUSALS, SHOAL_DEVICE=name, LD_LIBRARY_PATH=f"{tmp_path}:{os.environ.get('LD_LIBRARY_PATH', '')}"
    ).stdout.splitlines()
    assert len(errors) == 2
    for error, package in zip(errors, packages, strict=True):
        assert f"install {package}" in error


def test_the_mock_driver_gets_errors_from_them(mock_cuda):
    """On the way, the kernel that prepares irfft's input is compiled."""
    done = run_python(WORK + "transform = lambda: evaluate('fft.irfft(a)', a=a)" + REFUSALS, SHOAL_LOG=1, **mock_cuda)
    assert "cuBLAS" in done.stdout
    assert "cuFFT" in done.stdout
    assert "cannot be loaded" in done.stdout or "ran an FFT's input" in done.stderr


def test_threads_at_once(device):
    code = """
from concurrent.futures import ThreadPoolExecutor
with ThreadPoolExecutor(6) as pool: list(pool.map(lambda k: transform() if k % 2 else multiply(), range(120)))
"""
    run_python(WORK + code, SHOAL_DEVICE=device)


def test_a_forked_child_goes_on_with_the_cpu():
    code = """
import os, threading
a = np.tile(a, (10, 4))
def plan():
    for k in range(300): transform(k + 1)
def churn():
    for k in range(10): evaluate('a = ones((700, 700)); a @ a')
multiply(), transform()
others = [threading.Thread(target=work) for work in [plan, churn]]
for other in others: other.start()
for _ in range(5):
    child = os.fork()
    if not child:
        assert evaluate('a @ a.T', a=a)[0, 0] == (a[0] ** 2).sum()
        transform(399)
        os._exit(0)
    assert os.waitpid(child, 0)[1] == 0
for other in others: other.join()
"""
    run_python(WORK + code, SHOAL_DEVICE="cpu", SHOAL_THREADS=3)


def test_the_hosts_own_openblas_keeps_its_thread_count():
    code = """
own = c.CDLL('libopenblas.so.0')
own.openblas_set_num_threads(3)
for name in ['serial', 'cpu']:
    use(name), multiply()
    assert own.openblas_get_num_threads() == 3
"""
    run_python(WORK + code, SHOAL_THREADS=2)


def test_serial_keeps_to_the_calling_thread():
    code = """
import time
c.CDLL('libopenblas.so.0').openblas_set_num_threads(4)
time.sleep(0.5)  # its new threads spin before they sleep
a = np.ones((1500, 1500), 'float32')
evaluate('a @ a, fft.rfft2(a)', a=a[:64, :64])
everyone, caller = time.process_time(), time.thread_time()
evaluate('a @ a, fft.rfft2(a)', a=a)
assert time.thread_time() - caller > 0.9 * (time.process_time() - everyone)
"""
    run_python(code, SHOAL_DEVICE="serial")


def test_the_thread_count_does_not_change_an_fft():
    code = """
import zlib
print(zlib.crc32(evaluate('fft.rfft2(a)', a=np.random.default_rng(1).normal(size=(301, 403))).tobytes()))
"""
    assert len({run_python(code, SHOAL_DEVICE="cpu", SHOAL_THREADS=count).stdout for count in [1, 5]}) == 1


def test_plans_are_kept_but_only_so_many():
    code = "for rows in [1, 1, 1, *range(2, 41), 40, 1]: transform(rows)"
    assert run_python(WORK + code, SHOAL_DEVICE="cpu", SHOAL_LOG=1).stderr.count("planned an FFT") == 41


def test_plans_are_given_up_before_memory_is_refused(device):
    code = """
transform()
kept = upload(np.zeros(40 << 20, 'uint8'))
try: upload(np.zeros(40 << 20, 'uint8'))
except ShoalError as error: print(error)
transform()
"""
    done = run_python(WORK + code, SHOAL_DEVICE=device, SHOAL_LOG=1, SHOAL_MEMORY_LIMIT="64M")
    assert "out of memory" in done.stdout
    assert "gave up 1 FFT plan" in done.stderr
    assert done.stderr.count("planned an FFT") == 2


def test_exit_with_work_queued(device):
    thin_out(device, device == "opencl")
    code = "held = evaluated('fft.rfft(a[:3]), a @ a.T', a=a); held.__enter__(); print('queued')"
    assert run_python(WORK + code, SHOAL_DEVICE=device).stdout == "queued\n"
