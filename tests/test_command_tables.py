"""The tables of text that the shoal command reads."""

import csv
import io
import random
from pathlib import Path

import binding
import numpy as np
import pytest
from command import printed, refusal, run

pytestmark = pytest.mark.usefixtures("in_empty_folder")

nan, inf = np.nan, np.inf
SMALL = [[1.5, -2], [30, 0.25]]


def as_bytes(text):
    return text if isinstance(text, bytes) else text.encode()


def write(name, text):
    Path(name).write_bytes(as_bytes(text))


def read_all(tables, *options):
    """Reads tables, each a text or a text and its columns, many to a run. Returns the arrays and the warnings."""
    arrays, warnings = [], ""
    for start in range(0, len(tables), 32):
        names, arguments = [], []
        for k, table in enumerate(tables[start : start + 32], start):
            text, *columns = table if isinstance(table, tuple) else [table]
            write(f"t{k}.csv", text)
            names.append(f"t{k}")
            arguments += [":".join([f"t{k}=t{k}.csv", *columns]), "-o", f"t{k}.npy"]
        done = run(",".join(names), *arguments, *options)
        assert done.returncode == 0, done.stderr
        arrays += [np.load(f"{name}.npy") for name in names]
        warnings += done.stderr
    return arrays, warnings


def assert_tables(cases, *options):
    """Each case is a table, then its values: float64, unless they are an array. None may draw a warning."""
    arrays, warnings = read_all([table for table, _ in cases], *options)
    for found, (table, expected) in zip(arrays, cases, strict=True):
        expected = expected if isinstance(expected, np.ndarray) else np.array(expected, float)
        np.testing.assert_array_equal(found, expected, repr(table)[:300], strict=True)
    assert warnings == ""


def test_layouts():
    texts = [
        "1.5,-2\n30,0.25",
        "1.5,-2\r30,0.25\r",
        "1.5,-2\r\r\n30,0.25\r\r\n\x1a",
        "\ufeff1.5, -2\r\n30, .25\r\n\r\n",
        "1,5;-2\n30;0,25\n",
        "1,5 -2\n30 0,25\n",
        "  1.5   -2\n 30.  \t 25e-2  \n",
        "1.5\t-2\n30 0.25\n",
        "\t1,500\t-2,000\r\n\t30,000\t0,250\r\n",
        "1.5,\t-2\n30,\t0.25\n",
        "x|y\n1.5|\u22122\n+30|2.5D-1\n",
        '"x","y"\n"1,5","-2"\n" 30 ","0,25"\n',
        "sep=;\nx;y\n1.5;-2\n30;0.25\n",
        "sep=:\n1.5:-2\n30:0.25\n",
        "Run 5, March\n1.5 -2\n30 0.25\n",
        "Results, all runs, by hand\n1.5,-2\n30,0.25\n",
        "Run 5 of 7\n\nTime (s)  Level (V)\n---- ----\n1.5 -2\n30 0.25\n",
        "Operator,Smith\nRate,1000\n2024-01-05\n\nx,y\n1.5,-2\n30,0.25\n",
        "Report,,,\n,,,\n,x,y,\n,1.5,-2,\n,,,\n,30,0.25,\n,,,\n",
        "% Model: beam\n% Nodes 2\nMade today\nby the night shift\n% x y\n1.5 -2\n// so far\n30 0.25\n",
        "x,y\n[s],[V]\n1.5,-2\n30,0.25\n",
        '"first\nname","5"" pipe, in"\n1.5,-2\n30,0.25\n',
        "# it's \"one\n1.5,-2 # two, 3\n  # 4,5\n#6,7\n\n \n30,0.25, # four\n",
        "1.5,-2,\n30,0.25\n",
        "°C\tµV\n1.5\t-2\n30\t0.25\n".encode("latin-1"),
        "\ufeff°C\t温度\r\n1,5\t-2\r\n30\t0,25\r\n".encode("utf-16-le"),
        "\ufeff1.5,-2\n30,0.25\n".encode("utf-16-be"),
    ]
    assert_tables([(text, SMALL) for text in texts])


def test_numbers_and_shapes():
    assert_tables(
        [
            ("7", 7),
            ("1,2,3\n", [1, 2, 3]),
            ("1,2\n3,4\n", [[1, 2], [3, 4]]),
            ("0,1,2\n3,4,5\n", [[0, 1, 2], [3, 4, 5]]),
            ("x,y\n1,234\n5,678\n", [[1, 234], [5, 678]]),
            ("# x,y\n1,234\n5,678\n", [[1, 234], [5, 678]]),
            ("Level, in mm\n1\n2\n\n\n", [1, 2]),
            ("1.234\t5.678\n", [1.234, 5.678]),
            ("NaN,-Inf,infinity,1e-400\n", [nan, -inf, inf, 0]),
            ('"1,234.5","1,000"\n', [1234.5, 1000]),
            ('n\n"1,234,567"\n12\n', [1234567, 12]),
            ("1.234,5;1.000\n", [1234.5, 1000]),
            ("1\u00a0234,5;2 000;3'000;4\u202f000\n", [1234.5, 2000, 3000, 4000]),
            ("1,234\t1\n" * 1500 + "0,5\t1\n", [[1.234, 1]] * 1500 + [[0.5, 1]]),
            ("9007199254740992,100000000000000000000,0.5\n", [2**53, 1e20, 0.5]),
            ("TRUE;FALSE\n", np.array([True, False])),
            ("True,2.5\n", [1, 2.5]),
            ("1,2\n3j,(4-5e1j)\n", np.array([[1, 2], [3j, 4 - 50j]])),
            ("1,5 +2,0 i\t-3,0 -4,5 i\n", np.array([1.5 + 2j, -3 - 4.5j])),
        ]
    )


def test_numbers_are_rounded_as_python_rounds_them():
    chance = random.Random(1)
    texts = ["9007199254740993.0", "1e22", "1e23", "4.9e-324", "2.4703282292062328e-324", "1.7976931348623158e308"]
    texts += [
        "0." + "0" * 400 + "1e400",
        "18446744073709551616.5",
        "1.00000000000000011102230246251565404236316680908203126",
    ]
    for _ in range(20000):
        digits = "".join(chance.choices("0123456789" if chance.random() < 0.8 else "09", k=chance.randint(1, 22)))
        point, exponent = chance.randint(0, len(digits)), chance.choice([0, 25, 280])
        texts.append(f"{chance.choice('+-')}{digits[:point]}.{digits[point:]}e{chance.randint(-exponent, exponent)}")
    assert_tables([("\n".join(texts), [float(text) for text in texts])])


def test_agrees_with_loadtxt_on_what_savetxt_writes():
    generator, cases = np.random.default_rng(2), []
    for shape in [(1,), (5,), (1, 4), (4, 1), (6, 3)]:
        for delimiter in " ,\t;":
            values = generator.choice([nan, inf, -inf, 0, *generator.normal(size=8) * 1e3], shape)
            for array, style in [(values, "%.18e"), (values, "%12.4f"), (values + 2.5j, "%.18e")]:
                file = io.StringIO()
                np.savetxt(file, array, style, delimiter, header=f"made by a test\nx{delimiter}y", footer="the end")
                split = delimiter.strip() or None
                cases.append((file.getvalue(), np.loadtxt(io.StringIO(file.getvalue()), array.dtype, delimiter=split)))
    assert_tables(cases)


def random_sheet(chance):
    """A sheet as a spreadsheet might save it in some country, the columns to ask for, and their values."""
    delimiter, decimal = chance.choice([",.", ",,", ";,", ";.", "\t.", "\t,"])
    marks = str.maketrans({".": decimal, ",": chance.choice(["", "", "." if decimal == "," else ",", "\u00a0"])})
    height, width = chance.randint(2, 12), chance.randint(2, 5)
    values = [
        [chance.randint(-(10**8), 10**8) // 10 ** chance.randint(0, 8) / 100 for _ in range(width)]
        for _ in range(height)
    ]
    names = chance.sample(["Close", "Time (s)", "Ch 1", "a:b", "Größe", "x, in mm", "Adj. Close*", "% done"], width)
    rows = [[f"{value:,.2f}".translate(marks) for value in row] for row in values]
    labels = chance.choice([None, ["2024-01-31", "1/2/2024 10:30", "31 Jan 2024"], ["Ann", "Lee, J; Jr", 'a "b"\nc 5']])
    has_header = chance.random() < 0.7
    rows = [names] * has_header + rows
    if labels:
        rows = [["Item" if has_header and not k else chance.choice(labels), *row] for k, row in enumerate(rows)]
    if chance.random() < 0.3:
        rows.insert(chance.randint(1, len(rows)), [])
    if has_header:
        rows = chance.choice([[], [["Sales in 2024"]], [["Report"], []], [["By", "Ann"], ["Runs", "12"], []]]) + rows
    if chance.random() < 0.5:
        widest = max(map(len, rows)) + chance.randint(0, 2)
        rows = [row + [""] * (widest - len(row)) for row in rows]
    file, quoting = io.StringIO(), chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(file, delimiter=delimiter, quoting=quoting, lineterminator=chance.choice(["\n", "\r\n"])).writerows(rows)
    text = file.getvalue().encode(chance.choice(["utf-8", "utf-8-sig", "utf-16"]))
    if not labels and chance.random() < 0.5:
        return text, values
    chosen = chance.sample(range(width), chance.randint(1, width))
    by_name = has_header and chance.random() < 0.7
    columns = ",".join(names[k] if by_name else str(k + 1 + bool(labels)) for k in chosen)
    return (text, columns), np.array(values)[:, chosen].squeeze()


def test_random_sheets():
    chance = random.Random(3)
    assert_tables([random_sheet(chance) for _ in range(640)])


def test_reads_back_what_it_prints():
    generator = np.random.default_rng(4)
    for type_name in binding.TYPES:
        values = np.frombuffer(generator.bytes(600 * np.dtype(type_name).itemsize), type_name).reshape(-1, 3)
        values = values.view(np.uint8) > 127 if type_name == "bool" else values
        np.save("a.npy", values)
        assert_tables([(printed("a", "a=a.npy"), values)], "--dtype", type_name)


def measurement_file(separator, decimal, has_times, segments):
    block = 'Notes|"quoted\nChannels|2||\nSamples|2|2|\nDate|2024/01/05|2024/01/05|\nDelta_X|0.5|0.5|\n'
    block += "***Start_Special***\n1|2|3\n***End_Special***\n***End_of_Header***|||\nX_Value|Level|Ch 1|Comment\n"
    rows = f"{'0.000' * has_times}|1.500|-2.000|lost 1\n{'0.500' * has_times}|30.000|2.500E-1\n"
    text = f"LabVIEW Measurement|\nWriter_Version|2\nSeparator|{'Comma' if separator == ',' else 'Tab'}\n"
    text += (
        "Decimal_Separator|.\nX_Columns|One\nTime|09:51:39.19\n***End_of_Header***|\n" + f"|\n{block}{rows}" * segments
    )
    return text.replace(".", decimal).replace("|", separator).replace("\n", "\r\n")


def test_labview_measurement_files():
    assert_tables(
        [
            (measurement_file("\t", ".", True, 1), [[0, 1.5, -2], [0.5, 30, 0.25]]),
            (measurement_file("\t", ",", False, 3), SMALL * 3),
            ((measurement_file(",", ".", True, 2), "Ch 1"), [-2, 0.25] * 2),
        ]
    )


PRICES = 'Date,Close,close,Adj. Close,Time: s,"a,b",2019,Note\n5-Jan-24,1,2,3,4,5,6,up\n6-Jan-24,7,8,9,10,11,12,\n'


def test_picks_columns():
    choices = {"Close": [1, 7], "close": [2, 8], "ADJ. close": [3, 9], "Time: s": [4, 10], "2019": [6, 12], "2": [1, 7]}
    choices |= {"a,b, Close": [[5, 1], [11, 7]], "3-4,2": [[2, 3, 1], [8, 9, 7]]}
    cases = [((PRICES, choice), values) for choice, values in choices.items()]
    assert_tables(
        [
            *cases,
            (("# made today\n# x y\n# s V\n1 2\n3 4\n", "y"), [2, 4]),
            (("#,y\n1,2\n3,4\n", "y"), [2, 4]),
            ((",x,y\n0,1.5,2\n1,3,4\n", "y"), [2, 4]),
            (("Land,2019,2020\nPeru,1,2\nMali,3,4\n", "2020"), [2, 4]),
            (("Volts,10\nTime,Volts\n1,2\n3,4\n", "Volts"), [2, 4]),
            (("Made,2024-01-05\nRows,2\n\nname,y\nAnn,2\nBob,4\n", "y"), [2, 4]),
            (("Part #1,2\n#N/A,4\n", "2"), [2, 4]),
            (("2024-01-05 1,5 2\n2024-01-06 2,5 4,0\n2024-01-07 2,5 6,0\n", "3"), [2, 4, 6]),
            (("x;y\n0,5;1.000\n", "y"), 1000),
        ]
    )


WARNINGS = [
    ("x,y\n1,\n,4\n", "", [[1, nan], [nan, 4]], "line 2, column 2 (y): an empty cell (and 1 more) is read as NaN"),
    ("1\t\t3\n4\t5\t6\n", "", [[1, nan, 3], [4, 5, 6]], "line 1, column 2: an empty"),
    ("1,2,\n3,4,5\n", "", [[1, 2, nan], [3, 4, 5]], "line 1, column 3: an empty"),
    ("d,y\n2024-01-05,\n2024-01-06,2\n", "y", [nan, 2], "line 2, column 2 (y): an empty"),
    ("2024-01-05,\n2024-01-06,2\n", "2", [nan, 2], "line 1, column 2: an empty"),
    ("d,y\nAnn,\nBob,2\n", "y", [nan, 2], "line 2, column 2 (y): an empty"),
    ('x\n""\n2\n""\n', "", [nan, 2, nan], "line 2, column 1 (x): an empty"),
    ("1\n\n3\n", "", [1, 3], "line 2: a blank line is skipped"),
    ("x,y\ns,V\n1,2\n", "", [1, 2], "line 2 has no numbers"),
    ("x\noops\n1\n2\n", "", [1, 2], "line 2 has no numbers ('oops')"),
    ("c,n\nred,1\n#ff0000,2\nblue,3\n", "n", [1, 3], "line 3: a row is skipped as a comment"),
    ("1\n9007199254740993\n", "", [1, 2**53], "line 2, column 1: an integer is rounded"),
    ("100000000000000000001\n", "", 1e20, "--dtype int64"),
    ("1,5\n2,25\n", "", [[1, 5], [2, 25]], "--decimal comma"),
    ('"1,234",5\n', "", [1234, 5], "taken to group thousands"),
    ("1,234;5\n", "", [1.234, 5], "taken to mark decimals"),
    ("Land,2019,2020\nPeru,1,7\n", "2", [2019, 1], "--header 1"),
    ("0,1\n0.5,0.25\n", "", [[0, 1], [0.5, 0.25]], "--header 1"),
    ("0\n1.5\n2.0\n", "", [0, 1.5, 2], "--header 1"),
]


def test_warnings():
    arrays, warnings = read_all([(text, columns) if columns else text for text, columns, _, _ in WARNINGS])
    for k, (found, line, case) in enumerate(zip(arrays, warnings.splitlines(), WARNINGS, strict=True)):
        np.testing.assert_array_equal(found, np.array(case[2], float), case[0], strict=True)
        assert line.startswith(f"shoal: warning: t{k}.csv") and case[3] in line


AMBIGUOUS = [
    (
        "1,234\n5,678\n",
        {
            "--delimiter comma": [[1, 234], [5, 678]],
            "--decimal comma": [1.234, 5.678],
            "--thousands comma": [1234, 5678],
        },
    ),
    ("1,05\n2,5\n", {"--decimal comma": [1.05, 2.5]}),
    ("1,5E+0\n2,5E-1\n", {"--decimal comma": [1.5, 0.25]}),
    ("Wert\n1,5\n2,25\n", {"--decimal comma": [1.5, 2.25]}),
    ("1\n2,5\n3\n", {"--decimal comma": [1, 2.5, 3]}),
    ("1,234\t5\n", {"--decimal comma": [1.234, 5], "--thousands comma": [1234, 5]}),
    ("1.234;5\n", {"--decimal point": [1.234, 5], "--thousands point": [1234, 5]}),
    ("x,2,3\n4,5,6\n", {"--header 1": [4, 5, 6]}),
    ("1.2.3\n4\n5\n", {"--header 1": [4, 5]}),
    ("about 1.5\n4\n5\n", {"--header 1": [4, 5]}),
    ("\uff11\n4\n5\n", {"--header 1": [4, 5]}),
]


@pytest.mark.parametrize(("text", "readings"), AMBIGUOUS)
def test_an_ambiguous_file_names_the_options_that_settle_it(text, readings):
    write("a.csv", text)
    message = refusal(1, "a", "a=a.csv")
    assert "a.csv is ambiguous: line" in message
    for option, values in readings.items():
        assert option in message
        assert_tables([(text, values)], *option.split())


def test_options():
    assert_tables([("1\n\n3\n\n", [1, nan, 3]), ("1,2\n,\n3,4\n", [[1, 2], [nan, nan], [3, 4]])], "--blank-rows=nan")
    assert_tables([("NA,2\n-999,4\n", [[nan, 2], [nan, 4]])], "--missing", "NA", "--missing", "-999")
    assert_tables([("2\n\n1,2\n3,4\n3 rows\n\n", [[1, 2], [3, 4]])], "--skip-rows", "2", "--skip-footer", "1")
    assert_tables([(("x,y\n1,2\n3,4\n", "y"), 4)], "--header", "2")
    assert_tables([(("a,1\nb,2\nTotal,3\n", "2"), [1, 2, 3])], "--skip-footer", "0")
    assert_tables([("1\t\t2\n300\t4\n", [[1, 2], [300, 4]])], "--delimiter", "space")
    assert_tables([("-9223372036854775808,1.0e+00\n", np.array([-(2**63), 1]))], "--dtype", "int64")
    assert_tables([("1,234;5\n", [1234, 5]), ("1,234;5\n", [1.234, 5])], "--decimal", "t0=.", "--decimal=,")


MEASUREMENTS = measurement_file("\t", ".", True, 2)
REFUSALS = [
    ("1,2,3\n4,5\n6,7,8\n", "", "line 2, column 3: the row is ragged: it has 2 cells, and line 1 has 3"),
    ("1,2\n3,4,5\n6,7,8\n", "", "line 2, column 3: the row is ragged"),
    ("1,2,3\n4,5\n", "", "line 2, column 3: the row is ragged"),
    ("1,2\n3\n4,5\n", "", "line 2, column 2: the row is ragged"),
    ("1.5 2\n3.5,4\n5.5,6\n", "", "line 1, column 1: '1.5 2'"),
    ("a, b, c\n1, 2\n", "", "line 2, column 3 (c): the row is ragged"),
    ("x,y\n1,5,2,5\n", "", "line 2, column 3: the row is ragged"),
    ("x,y,z\r\n\r\n# 1\r\n1,2\r\n", ":x", "line 4, column 3 (z): the row is ragged"),
    ("New York 5\nParis 6\nRome 7\n", ":2", "line 1, column 2: 'York'"),
    ('n,y\n"a\nb",1\nc,oops\nd,2\n', ":y", "line 4, column 2 (y): 'oops' is not a number"),
    ("x,y\n1,oops\n3,4\n", "", "line 2, column 2 (y): 'oops'"),
    ("n,y\nAnn,absent\nBob,2\n", ":y", "line 2, column 2 (y): 'absent'"),
    ("d,y\n2024-01-05,oops\n2024-01-06,2\n", ":y", "line 2, column 2 (y): 'oops'"),
    ("x\nn/a\n1\n", "", "line 2, column 1 (x): 'n/a' is not a number: correct it, name it with --missing"),
    ("1\n2\nabc\n4\n", "", "line 3, column 1: 'abc'"),
    ("x,y\n1,2\nx,y\n3,4\n", "", "line 3, column 1 (x): 'x'"),
    ("1,2\n#DIV/0!,4\n", "", "line 2, column 1: '#DIV/0!'"),
    ("1 2\n3 1.#INF\n", "", "line 2, column 2: '1.#INF'"),
    ("1,2\n3,\x1b[2J\n", "", "'?[2J'"),
    ("1,2\n3,(4)\n", "", "plain numbers"),
    ("1;2,5\n3;4,5\n5;6.5\n", "", "line 3, column 2: '6.5' is not a number: the table is read with decimal commas"),
    ("1,1e999\n", "", "line 1, column 2: float64 cannot hold '1e999'"),
    ('a,1\n"b,2\nc,3\n"d",4\n', ":2", "line 2, column 1: a quote is not closed"),
    ("n,y\na,1\nb,2\nTotal,3\n", ":y", "line 4 ('Total,3') may sum up the rows above it: give --skip-footer 1"),
    (PRICES, "", "line 2, column 1 (Date): '5-Jan-24' is not a number: choose the columns of numbers"),
    (PRICES, ":Open", "no column 'Open': choose from 'Date', 'Close',"),
    (PRICES, ":CLOSE", "columns 2 and 3 are both named 'CLOSE'"),
    (PRICES, ":0", "numbered from 1 to 8"),
    ("1,2\n", ":x", "no header"),
    ("1,2,300\n", " --dtype uint8", "line 1, column 3: uint8 cannot hold '300'"),
    ("1,,3\n", " --dtype int8", "int8 cannot hold an empty cell"),
    ("1,2,1e39\n", " --dtype float32", "float32 cannot hold '1e39'"),
    ("", "", "is empty"),
    ("x,y\n", "", "no rows of numbers"),
    ("x,y\n$1,$2\n", "", "no numbers: line 2 is '$1,$2'"),
    (b"PK\3\4\0\0", "", "save the sheet as CSV"),
    (b"\xff\xfe1\0,", "", "UTF-16"),
    (b"1,2\n3,\0\0\0", "", "NUL"),
    (MEASUREMENTS.replace("Level", "Other", 1), "", "line 31: this segment's channels are not those of line 18"),
    (MEASUREMENTS[: MEASUREMENTS.rindex("Delta_X")], "", "line 22: 'Notes \"quoted' starts a header that does not end"),
]


@pytest.mark.parametrize(("text", "rest", "words"), REFUSALS, ids=range(len(REFUSALS)))
def test_refusals(text, rest, words):
    write("a.csv", text)
    message = refusal(1, "a", *f"a=a.csv{rest}".split())
    assert message.startswith("shoal: a.csv") and message.count("\n") == 1 and words in message


def test_large_tables():
    """Work that grew with the square of either length would never end."""
    write("long.csv", "x,y,z\n" + "1,2.5,3\n" * 500_000)
    write("wide.csv", ("1," * 100_000 + "\n") * 2)
    assert printed("sum(a), sum(b)", "a=long.csv", "b=wide.csv") == "3250000\n200000\n"
