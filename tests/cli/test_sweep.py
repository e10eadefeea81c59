"""`upsweep sweep` finds the sizes at which each example works."""


def test_only_powers_of_two_pass_blelloch(cli):
    report = cli.report("sweep", "blelloch", status=1)
    sizes = report["sizes"]
    assert [size["n"] for size in sizes] == list(range(1, 2049))
    assert [size["n"] for size in sizes if not size["kinds"]] == [2 ** k for k in range(1, 12)]
    assert sizes[5] == {"n": 6, "result": "wrong", "kinds": ["out-of-bounds", "wrong-result"]}
    assert report["pattern"] == "Only the powers of two from 2 to 2048 pass."


def test_padded_blelloch_passes_everywhere(cli):
    out, _ = cli.run("sweep", "blelloch-padded", status=0)
    assert out == "  2048  right: sizes 1–2048\nEvery size from 1 to 2048 passes.\n"


def test_hillis_steele_passes_while_it_fits_a_block(cli):
    out, _ = cli.run("sweep", "hillis-steele", "-n", "1..1030", status=1)
    assert out.endswith("sizes 1025–1030\nOnly sizes 1–1024 pass.\n")


def test_a_size_that_cannot_run_spares_the_rest(cli):
    report = cli.report("sweep", "hillis-steele", "-n", "2..4", "--grid", "(n-3)/(n-3)", status=2)
    assert [size["result"] for size in report["sizes"]] == ["right", "unchecked", "right"]
    assert "divides by zero" in report["sizes"][1]["error"]
