"""Runs the carry chains that shoal/big.h generates for NVIDIA's cards on this CPU, by spelling their PTX as C++."""

import re

SURROUNDINGS = """
#include <stdint.h>
typedef uint32_t u32;
typedef uint64_t u64;
#define CUDA 1
#define HAS_PTX 1
#define INLINE static inline
#define UNROLL
#define ROLLED
#define JOIN(a, b) JOIN_NOW(a, b)
#define JOIN_NOW(a, b) a##b
#define __clz __builtin_clz
#define multiply_high_u64(a, b) (u64)((unsigned __int128)(a) * (b) >> 64)
"""


def spell_instruction(instruction, operands):
    name, *arguments = re.split(r",? ", instruction.strip())
    to, a, b, *addend = (f"x{each[1:]}" if each[0] == "%" else each for each in arguments)
    if name == "mul.wide.u32":
        return f"{to} = (u64){a} * {b};"
    if name == "lop3.b32" and addend[1:] == ["0xF0"]:
        return f"{to} = {a};"
    operation, carries_in, half, carries_out = re.fullmatch(r"(add|sub|mad)(c?)(\.lo|\.hi|)(\.cc|)\.u32", name).groups()
    if operation == "mad":
        a, b = f"(u32)((u64){a} * {b} >> {32 * (half == '.hi')})", addend[0]
    sign = "-" if operation == "sub" else "+"
    total = f"t = (u64){a} {sign} {b} {sign} {'flag' if carries_in else 0};"
    assert int(to[1:]) < operands, f"{instruction} writes an input"
    return f"{total} {to} = (u32)t; {'flag = t >> 32 & 1;' if carries_out else ''}"


def spell_statement(match):
    """Operands are copied in and out, as registers are. The flag starts as rubbish, since nothing may rely on it."""
    outputs, inputs = (re.findall(r'"([=+]?)&?[rl]"\((.*?)\)', match[k]) for k in (2, 3))
    assert match[1].count(";") == 1 or not re.search('"[=+][rl]"', match[2]), "an input may share an output's register"
    loads = "".join(f"u64 x{k} = {0 if how == '=' else x};" for k, (how, x) in enumerate(outputs + inputs))
    work = "".join(spell_instruction(each, len(outputs)) for each in match[1].split(";") if each.strip())
    stores = "".join(f"{x} = x{k};" for k, (_, x) in enumerate(outputs))
    return f"{{ u64 t, flag = 12345; {loads} {work} {stores} }}"


def as_cplusplus(kernel_source):
    """The part of a CUDA group kernel's source that is shoal/big.h, for the host's compiler."""
    start = kernel_source.index("typedef struct { uint32_t limb[")
    code = kernel_source[start : kernel_source.index("#undef BIG_TYPE")]
    return SURROUNDINGS + re.sub(r'asm\("(.*?)"\s+: (.*?)\s+: (.*)\);', spell_statement, code)
