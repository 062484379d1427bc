import pytest

from whatloads.formats.front_matter import OverLimit, parse_yaml
from whatloads.formats.settings import line_of_key, line_of_toml_key
from whatloads.formats.yaml_dialects import JS_YAML, LIBYAML, Dialect


@pytest.mark.parametrize(
    ("block", "value"),
    [
        (r'a: "x \ud83d\ude80"', "x \U0001f680"),
        (r'a: "x \ud83d"', "x \ufffd"),
        ("a: x\u2028y\x85z", "x\u2028y\x85z"),
        ("a: |\n  \tx\n  y", "\tx\ny"),
        ("a:\n  -\tx\n  -\ty", ["x", "y"]),
        ("b: x\n\t\na: y", "y"),
        ("a: [x:, :y]", [{"x": None}, ":y"]),
        ('a: "x\x92"', "x\ufffd"),
    ],
)
def test_js_yaml_reads_what_libyaml_refuses(block, value):
    header = parse_yaml(f"{block}\nlast: 1", dialect=JS_YAML)
    assert header.values["a"] in (value, f"{value}\n")
    assert header.lines["last"] == 3 + block.count("\n")
    assert parse_yaml(block, dialect=LIBYAML).error


@pytest.mark.parametrize("block", ["a: |#x\n  y", "a:\n  - {b: 1, b: 2}"])
def test_js_yaml_refuses_what_libyaml_reads(block):
    assert parse_yaml(block, dialect=JS_YAML).error
    assert not parse_yaml(block, dialect=LIBYAML).error


@pytest.mark.parametrize("written", [r"\ud83d", r"'\ud83d'", r'"\\ud83d"'])
def test_only_double_quotes_have_escapes(written):
    assert parse_yaml(f"a: {written}").values == {"a": r"\ud83d"}


def test_a_dialect_may_refuse_half_of_a_surrogate_pair():
    assert parse_yaml('a: 1\nb: "\\ud83d"', dialect=Dialect(refuses_lone_surrogates=True)).error.line == 3


def test_an_alias_names_the_latest_anchor():
    assert parse_yaml("a: &x 1\nb: &x 2\nc: *x", dialect=LIBYAML).values["c"] == 2


def test_a_merged_key_gives_way_to_a_written_one():
    header = parse_yaml("base: &x {a: x, b: x}\n<<: *x\nb: y")
    assert (header.values["a"], header.lines["a"], header.values["b"]) == ("x", 3, "y")


def test_repairs_end_at_a_limit():
    assert isinstance(parse_yaml("a:\n" + "  -\tx\n" * 200).error, OverLimit)


@pytest.mark.parametrize(("key", "line"), [("agents.enabled", 5), ("skills.bundled", 2), ("size", 6), ("other", None)])
def test_a_toml_key_is_found_in_its_table(key, line):
    data = b'# other = 1\n[skills.bundled]\nenabled = "other"\n["agents"]\nenabled = false\nsize = 1\n'
    assert line_of_toml_key(data, key) == line


def test_the_line_of_a_key_is_found_in_json_and_toml():
    assert line_of_key(b'{\n"a": 1}', "a") == line_of_key(b'b = "a"\na = 1', "a") == 2


@pytest.mark.parametrize("name", ["a.b", "é"])
def test_an_anchor_may_have_any_name(name):
    assert parse_yaml(f"a: &{name} [x]\nb: *{name}\nc: '*{name}'").values == {"a": ["x"], "b": ["x"], "c": f"*{name}"}


def test_a_glob_is_not_taken_for_an_alias():
    assert "needs quotes" in parse_yaml("a: &x 1\nb: *.ts").error.cause


@pytest.mark.parametrize("value", ["!!int 0x1F", "!!float .inf", "._", "1_000"])
def test_numbers_pass_the_check_of_their_tags(value):
    assert not parse_yaml(f"a: {value}", dialect=JS_YAML).error
