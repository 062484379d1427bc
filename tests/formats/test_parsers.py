import random

import pytest

from whatloads.formats import front_matter, markdown, vscode_front_matter
from whatloads.formats.front_matter import ParseError
from whatloads.formats.settings import commented_json, json_with_comments, strict_json
from whatloads.formats.text import dictionary_order, js_length, visible, visible_line, whole_lines


def test_yaml_values_are_those_of_version_1_2():
    header, body = front_matter.split("---\na: yes\nb: true\nc: 2024-13-45\nd:\ne: [1, x]\n---\nbody\n---\nmore")
    assert header.values == {"a": "yes", "b": True, "c": "2024-13-45", "d": None, "e": [1, "x"]}
    assert header.lines["c"] == 4
    assert body == "body\n---\nmore"


@pytest.mark.parametrize(
    ("block", "error"),
    [
        (
            "a: b\nglobs: *.ts\n",
            ParseError(3, "a value that starts with * needs quotes", fix="Put the value in quotes."),
        ),
        (
            "description: Use when: asked\n",
            ParseError(2, 'a value that contains ": " needs quotes', fix="Put the value in quotes."),
        ),
        ("just text\n", ParseError(2, "it contains no `key: value` lines")),
    ],
)
def test_a_yaml_error_has_its_line_and_a_plain_cause(block, error):
    assert front_matter.parse_yaml(block).error == error


def test_aliases_and_nesting_do_not_explode():
    laughs = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 50}]\n" for n in range(1, 30))
    assert len(repr(front_matter.parse_yaml(laughs).values)) < 1_000_000
    assert front_matter.parse_yaml("a: " + "[" * 50_000).error


@pytest.mark.parametrize(
    ("block", "values"),
    [
        ("applyTo: **/*.ts # note", {"applyTo": "**/*.ts"}),
        ("a: b: c\na: d", {"a": "b: c"}),
        ('a: "x", "y"\nb: c', {"a": "x"}),
        ("a: {src,lib}/**\nb: c", {"a": {}}),
        ("a: >-\n  x\n  y\n\n  z\nb: c", {"a": "x y\nz", "b": "c"}),
        ("a: x\n  y\nb:\n- *.ts\n- 'it''s'", {"a": "x y", "b": ["*.ts", "it's"]}),
        ('a:\n  - b: c\n    d: e\nf: [g,\n  "h\\n"]', {"a": [{"b": "c", "d": "e"}], "f": ["g", "h\n"]}),
        ("a:\nb: true", {"a": "", "b": "true"}),
    ],
)
def test_vscode_front_matter(block, values):
    assert vscode_front_matter.split(f"---\n{block}\n---\n")[0].values == values


def test_our_parsers_take_any_text():
    chance = random.Random(1)
    pieces = [
        "---\n",
        "a",
        ": ",
        ":",
        "\n",
        "  ",
        "- ",
        '"',
        "'",
        "[",
        "]",
        "{",
        "}",
        ",",
        "#",
        "|",
        ">",
        "\\",
        "\r",
        "\t",
    ]
    pieces += ["@a.md", "<!--", "-->", "`", "*", "(", ")", "\ud800", "\0"]
    for _ in range(3000):
        text = "---\n" + "".join(chance.choices(pieces, k=chance.randint(0, 25)))
        assert text.endswith(vscode_front_matter.split(text)[1])
        assert text.endswith(front_matter.split(text)[1])
        assert all(reference.line >= 1 for reference in markdown.claude_text(text, 1)[1])


def test_imports_carry_their_line():
    text, imports, *_ = markdown.claude_text("# Top\n\n<!-- gone -->\n\none\nsee @a.md, `@b.md`\n", 4)
    assert text == "# Top\n\none\nsee @a.md, `@b.md`\n"
    assert imports == (("a.md", 9),)


def test_vscode_links():
    body = "[a](a.md) ![b](b.png) `[c](c.md)` #file:d.md\n```\n[e](e.md)\n```\n[f](f.md)"
    assert list(markdown.vscode_links(body, 1)) == [("a.md", 1), ("d.md", 1), ("f.md", 5)]


def test_settings():
    text = b'{\n/* a\nb */ "url": "http://x,]", // c\n"list": [1,],\n}'
    assert json_with_comments(text) == {"url": "http://x,]", "list": [1]}
    assert strict_json(text) == ParseError(2, "a comment or a trailing comma is not JSON")
    assert json_with_comments(b'/* a\nb */\n{"a" 1}').line == 3
    assert strict_json('{"a": 1}'.encode("utf-16")) == {"a": 1}
    assert isinstance(strict_json(b"[" * 100_000), ParseError)


def test_javascripts_view_of_text():
    assert js_length("a😀") == 3
    assert whole_lines("one\ntwo\nthree", 8) == "one\ntwo"
    assert whole_lines("a😀b", 2) == "a"
    names = ["10", "9", "a", "a_b", "a-b", "a.b", "aB", "Ab2"]
    assert sorted(set(names), key=dictionary_order) == names


def test_nothing_that_is_shown_takes_effect():
    assert visible("a\x1b[2J\r\nb\u202e\x9b\udcff") == "a␛[2J\nb<U+202E><U+009B>\ufffd"
    assert visible_line("a\nb") == "a␊b"


def test_a_line_shows_a_space_of_no_width_and_leaves_an_emoji_whole():
    assert visible_line("src/\u200b** 👩\u200d💻") == "src/<U+200B>** 👩\u200d💻"


@pytest.mark.parametrize(
    ("data", "result"),
    [
        (b'{"a": 1} // note', {"a": 1}),
        (b'// note\n{"a": 1,}', ParseError(2, "a trailing comma is not allowed")),
        (b"// note\n", ParseError(1, "an empty file is not JSON")),
        (b"\xef\xbb\xbf{}", ParseError(1, "a BOM or UTF-16 is not JSON")),
    ],
)
def test_json_that_may_have_comments_but_no_trailing_comma(data, result):
    assert commented_json(data) == result
