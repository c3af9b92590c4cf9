"""The formulas, done by numpy, cupy, torch or compile (torch.compile). worker.h has the protocol."""

import os
import sys
import time

import jobs

FEWEST_REPEATS, MOST_REPEATS, PATIENCE = 7, 4000, 0.5


class NumPy:
    def __init__(self):
        self.module = __import__("numpy")

    def place(self, values):
        return self.module.asarray(values)

    def wait(self):
        pass

    def mean(self, axis):
        return lambda a: a.mean(axis)

    def formula(self, kind, axis):
        return {
            "sum": lambda a: a.sum(),
            "add": lambda a, b: a + b,
            "distance": lambda a, b: ((a - b) ** 2).sum(),
            "mean": self.mean(axis),
        }.get(kind)


class CuPy(NumPy):
    def __init__(self):
        self.module = __import__("cupy")
        self.wait = self.module.cuda.runtime.deviceSynchronize


class Torch(NumPy):
    def __init__(self):
        self.module = __import__("torch")
        self.wait = self.module.cuda.synchronize

    def place(self, values):
        return self.module.tensor(values, device="cuda")

    def mean(self, axis):
        wide = self.module.float64
        return lambda a: a.mean(axis, dtype=wide)


class Compile(Torch):
    def formula(self, kind, axis):
        plain = super().formula(kind, axis)
        if not plain:
            return None
        # Otherwise each call would test the guards of earlier shapes, and past eight of them run eagerly.
        self.module.compiler.reset()
        return self.module.compile(plain, dynamic=False, fullgraph=True)


def seeded(peer, seed, is_short, height, width):
    count = height * width
    values = peer.module.tile(peer.place(jobs.period(seed, is_short)), (count // jobs.PERIOD + 1,))[:count]
    return values.reshape(height, width) if height > 1 else values


def measure(call, operands, wait, budget):
    """Returns the median time, the number of calls and the last result, by the rule of worker.c."""
    result = call(*operands)
    wait()
    times, spent = [], 0
    while len(times) < MOST_REPEATS and spent < (PATIENCE if len(times) < FEWEST_REPEATS else budget):
        result = None
        start = time.perf_counter()
        result = call(*operands)
        wait()
        times.append(time.perf_counter() - start)
        spent += times[-1]
    kept = sorted(times[len(times) // 4 :])
    return kept[len(kept) // 2], len(times) + 1, result


def answer(peer, request):
    kind, *words = request.split()
    operand_count, is_short, height, width, axis = map(int, words[:5])
    call = peer.formula(kind, axis)
    if not call:
        return ["skip"]
    operands = [seeded(peer, 1 + index, is_short, height, width) for index in range(operand_count)]
    seconds, calls, result = measure(call, operands, peer.wait, float(words[5]))
    flat = result.reshape(-1)
    return [seconds, calls, *(float(flat[int(position)]) for position in words[6:])]


def main():
    # Libraries and their compilers may print, so the answers get a descriptor of their own.
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    # Each job compiles one or two kernels, which is quicker than starting a pool of compilers.
    os.environ.setdefault("TORCHINDUCTOR_COMPILE_THREADS", "1")
    peer = {"numpy": NumPy, "cupy": CuPy, "torch": Torch, "compile": Compile}[sys.argv[1]]()
    peer.wait()
    print("ready", peer.module.__version__, file=answers)
    for request in sys.stdin:
        print(*answer(peer, request), file=answers)


if __name__ == "__main__":
    main()
