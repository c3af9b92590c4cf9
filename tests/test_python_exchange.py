"""DLPack between the Python package and NumPy, CuPy and PyTorch."""

import gc
import sys
import weakref

import binding
import machine
import numpy as np
import pytest
import shoal

SLICES = [np.s_[1:], np.s_[:, 1::3], np.s_[2, 3:], np.s_[1, 1, ...], np.s_[:0], np.s_[None, 1:2, ::2]]


class Legacy:
    """Passes an array on as a library from before DLPack 1.0 would."""

    def __init__(self, array):
        self.array, self.__dlpack_device__ = array, array.__dlpack_device__

    def __dlpack__(self, stream=None):
        return self.array.__dlpack__(stream=stream)


def run_script(code, **settings):
    done = machine.run(sys.executable, "-c", code, PYTHONPATH=binding.ROOT / "python", **settings)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.fixture
def on_cpu():
    shoal.use("cpu")


@pytest.mark.usefixtures("on_cpu")
@pytest.mark.parametrize("passed", [lambda array: array, Legacy], ids=["versioned", "legacy"])
def test_numpy_shares_memory_both_ways(passed):
    for name in binding.TYPES:
        theirs = np.arange(6).astype(name).reshape(2, 3)[1:]
        back = np.from_dlpack(passed(shoal.from_dlpack(passed(theirs))))
        np.testing.assert_array_equal(back, theirs, strict=True)
        assert back.ctypes.data == theirs.ctypes.data
    ours = shoal.asarray([1, 2, 3])
    seen = np.from_dlpack(passed(ours))
    shoal.eval("a[::-1]", a=passed(seen.copy()), out=ours)
    assert seen.tolist() == [3, 2, 1]


@pytest.mark.usefixtures("on_cpu")
def test_memory_that_cannot_be_shared_is_copied_or_refused():
    whole = np.arange(35, dtype=np.int16).reshape(5, 7)
    for part in [*(whole[key] for key in SLICES), whole.T, whole[::-1, ::-2], np.broadcast_to(whole[1], (3, 7))]:
        np.testing.assert_array_equal(shoal.from_dlpack(part), part, strict=True)
    with pytest.raises(BufferError, match="not contiguous"):
        shoal.from_dlpack(whole.T, copy=False)
    assert not np.shares_memory(np.from_dlpack(shoal.from_dlpack(whole, copy=True)), whole)
    with pytest.raises(shoal.DTypeError, match="float16"):
        shoal.from_dlpack(whole.astype(np.float16))
    with pytest.raises(TypeError, match="no __dlpack__"):
        shoal.from_dlpack([1])


@pytest.mark.usefixtures("on_cpu")
def test_read_only_memory_stays_so():
    ours = shoal.from_dlpack(np.frombuffer(b"abcd", np.uint8))
    assert not np.from_dlpack(ours).flags.writeable
    with pytest.raises(shoal.ArgumentError, match="read-only"):
        ours += 1
    with pytest.raises(BufferError):
        ours.__dlpack__()  # a legacy capsule has no way to say so


@pytest.mark.usefixtures("on_cpu")
def test_memory_lives_as_long_as_its_last_user():
    theirs = np.arange(4)
    watch = weakref.ref(theirs)
    gc.disable()  # so that no cycle may be holding it
    try:
        ours = shoal.from_dlpack(theirs)
        users = [np.from_dlpack(ours), ours.__dlpack__(), ours.__dlpack__(max_version=(1, 0))]
        del theirs, ours
        while users:
            assert watch() is not None
            users.pop()
        assert watch() is None
    finally:
        gc.enable()


def test_any_device_gives_the_cpu_a_copy_on_request(device):
    ours = shoal.asarray([1, 2, 3])
    np.from_dlpack(ours, device="cpu", copy=True)[0] = 9
    assert np.from_dlpack(ours, device="cpu").tolist() == [1, 2, 3]
    assert hasattr(ours, "__cuda_array_interface__") == ours.device.startswith("cuda")
    if device not in ("cpu", "serial"):
        with pytest.raises(BufferError, match="without a copy"):
            np.from_dlpack(ours, device="cpu", copy=False)
        with pytest.raises(ValueError, match="without a copy"):
            np.asarray(ours, copy=False)
    if device.startswith("opencl"):
        with pytest.raises(BufferError, match="OpenCL context"):
            ours.__dlpack__()


def test_exit_with_everything_alive():
    run_script(
        """
import sys, numpy, shoal
ours = shoal.from_dlpack(numpy.arange(4))
cycle = [ours, numpy.from_dlpack(ours), ours.__dlpack__(), shoal.from_dlpack(numpy.from_dlpack(ours))]
cycle.append(cycle)
sys.kept = numpy.kept = shoal.kept = cycle
try:
    [ours.__dlpack__(), 1 / 0]  # the capsule goes while the exception is pending
except ZeroDivisionError:
    pass
"""
    )


def test_capsules_on_the_mock_driver(mock_cuda):
    run_script(
        """
import numpy, pytest, shoal
from test_python_exchange import Legacy
ours = shoal.asarray([1, 2, 3])
assert ours.__dlpack_device__() == (2, 0)
again = shoal.from_dlpack(Legacy(ours), copy=False)
assert again.device == "cuda:0" and again._storage.export() == ours._storage.export()
assert shoal.eval("a + 1", a=Legacy(ours)).device == "cuda:0"
del ours
assert again.tolist() == [1, 2, 3]
with pytest.raises(ValueError, match="stream"):
    again.__dlpack__(stream=-2)
with pytest.raises((RuntimeError, BufferError), match="device"):
    numpy.from_dlpack(again)
""",
        **mock_cuda,
    )


class Torch:
    def __init__(self):
        self.module = pytest.importorskip("torch")
        if not self.module.cuda.is_available():
            pytest.skip("this PyTorch has no CUDA")

    def upload(self, array):
        return self.module.from_numpy(array).cuda()

    def adopt(self, array):
        return self.module.as_tensor(array)

    def address(self, array):
        return array.data_ptr()

    def new_stream(self):
        stream = self.module.cuda.Stream()
        return self.module.cuda.stream(stream), stream.cuda_stream

    def delay(self):
        self.module.cuda._sleep(200_000_000)


class CuPy:
    def __init__(self):
        self.module = pytest.importorskip("cupy")
        source = 'extern "C" __global__ void spin() { for (long long t = clock64(); clock64() - t < 200000000;); }'
        self.spin = self.module.RawKernel(source, "spin")

    def upload(self, array):
        return self.module.asarray(array)

    adopt = upload

    def address(self, array):
        return array.data.ptr

    def new_stream(self):
        stream = self.module.cuda.Stream(non_blocking=True)
        return stream, stream.ptr

    def delay(self):
        self.spin((1,), (1,), ())


@pytest.fixture(params=[Torch, CuPy])
def peer(request):
    """Another library on the card. Its delay() keeps its current stream busy for a tenth of a second."""
    if not any(entry.usable for entry in shoal.devices() if entry.name == "cuda:0"):
        pytest.skip("there is no CUDA card")
    shoal.use("cuda:0")
    return request.param()


def delay_shoal():
    body = "uint32_t v = x[i]; for (int k = 0; k < 20000000; k++) v = v * v + k; x[i] = v;"
    shoal.loop("range(i, 0, 1), inout(x)", body, check=False, x=shoal.zeros(1, "uint32"))


def twice(test):
    """Loading a kernel waits for the whole card, which hides any race in a first run."""
    for turn in (1, 2):
        test(turn)


def test_a_card_shares_memory_both_ways(peer):
    for name in binding.TYPES:
        values = np.arange(6).astype(name).reshape(2, 3)
        theirs = peer.upload(values)
        for ours in (shoal.from_dlpack(theirs, copy=False), shoal.from_dlpack(Legacy(theirs)), shoal.asarray(theirs)):
            np.testing.assert_array_equal(ours, values, strict=True)
            for back in (peer.module.from_dlpack(ours), peer.module.from_dlpack(Legacy(ours)), peer.adopt(ours)):
                assert (peer.address(back), back.dtype, back.shape) == (peer.address(theirs), theirs.dtype, (2, 3))
    assert peer.module.from_dlpack(shoal.zeros((0, 2))).shape == (0, 2)
    assert peer.module.from_dlpack(shoal.eval("100 + 100")).item() == 200


def test_slices_on_a_card(peer):
    values = np.arange(35, dtype=np.int16).reshape(5, 7)
    theirs = peer.upload(values)
    for key in SLICES:
        np.testing.assert_array_equal(shoal.eval("a + 1", a=theirs[key]), values[key] + 1, strict=True)
    assert shoal.from_dlpack(theirs.T).tolist() == values.T.tolist()
    with pytest.raises(BufferError, match="multiple of 16 bytes"):
        shoal.eval("0", out=theirs[1])
    shoal.eval("-a", a=theirs[0], out=theirs[0])
    shoal.loop("range(i, 0, 7), inout(a)", "a[i] *= 2;", a=theirs[0])
    values[0] *= -2
    assert theirs.tolist() == values.tolist()
    with pytest.raises(shoal.DTypeError, match="float16"):
        shoal.eval("a", a=peer.upload(values.astype(np.float16)))


@pytest.mark.parametrize("peer", [CuPy], indirect=True)
def test_negative_strides_on_a_card(peer):
    for name in ("int8", "int16", "float64", "complex128"):
        values = np.arange(35).astype(name).reshape(5, 7)
        assert shoal.from_dlpack(peer.upload(values)[::-1, ::-2]).tolist() == values[::-1, ::-2].tolist()


@pytest.mark.parametrize("peer", [Torch], indirect=True)
def test_a_sign_that_pytorch_keeps_apart_is_not_lost(peer):
    with pytest.raises(BufferError, match="resolve_neg"):
        shoal.eval("a", a=peer.upload(np.array([1 + 2j])).conj().imag)


def test_an_exchange_orders_the_streams(peer):
    def exchange(turn):
        with peer.new_stream()[0]:
            theirs = peer.upload(np.zeros(1000, np.int64))
            peer.delay()
            theirs += turn
            ours = shoal.from_dlpack(theirs)
            delay_shoal()
            result = ours * 10
        with peer.new_stream()[0]:
            assert (peer.module.from_dlpack(result) + 1).tolist() == [10 * turn + 1] * 1000

    twice(exchange)


def test_shared_memory_follows_the_default_stream(peer):
    ours = shoal.zeros(1000, "int64")
    theirs = peer.module.from_dlpack(ours)

    def alternate(turn):
        peer.delay()
        theirs[...] += 1
        delay_shoal()
        shoal.eval("a * 10", a=ours, out=ours)
        assert theirs.tolist() == [(10, 110)[turn - 1]] * 1000

    twice(alternate)


def test_other_streams_are_ordered_on_request(peer):
    ours = shoal.zeros(1000, "int64")
    scope, stream = peer.new_stream()

    def alternate(turn):
        peer.delay()
        theirs[...] += 1
        shoal.queue_after(stream)
        delay_shoal()
        shoal.eval("a * 10", a=ours, out=ours)
        shoal.queue_before(stream)
        assert theirs.tolist() == [(10, 110)[turn - 1]] * 1000

    with scope:
        theirs = peer.module.from_dlpack(ours)
        twice(alternate)


def test_memory_is_not_reused_while_either_side_has_work_queued(peer):
    def drop_early(turn):
        theirs = peer.module.from_dlpack(shoal.asarray(np.full(1000, turn)))
        peer.delay()
        later = theirs + 1
        del theirs
        reusing = [shoal.zeros(1000, "int64") for _ in range(4)]
        assert later.tolist() == [turn + 1] * 1000

        ours = shoal.from_dlpack(later)
        del later
        delay_shoal()
        result = ours * 10
        del ours
        reusing += [peer.upload(np.zeros(1000, np.int64)) for _ in range(4)]
        assert result.tolist() == [10 * turn + 10] * 1000

    with peer.new_stream()[0]:
        twice(drop_early)


def test_exit_with_work_queued_on_a_card(peer):
    run_script(
        f"""
import sys, numpy, shoal, test_python_exchange as tests
peer = tests.{type(peer).__name__}()
ours = shoal.from_dlpack(peer.upload(numpy.arange(4)))
cycle = [ours, peer.module.from_dlpack(ours + 1), peer.module.from_dlpack(ours), ours.__dlpack__()]
cycle.append(cycle)
sys.kept = peer.module.kept = cycle
tests.delay_shoal()
peer.delay()
""",
        SHOAL_DEVICE="cuda",
    )
