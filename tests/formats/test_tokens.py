import base64
import hashlib

from tiktoken_ext import openai_public

from whatloads.formats import tokens


def test_the_vocabulary_is_the_published_one():
    lines = (b"%s %d\n" % (base64.b64encode(token), rank) for rank, token in enumerate(tokens.ranked_tokens()))
    digest = hashlib.sha256(b"".join(lines)).hexdigest()
    assert digest == "446a9538cb6c348e3516120d7c08b09f57c36495e2acfffe59a5bf8b0cfb1a2d"
    assert tokens.load_vocabulary().encode("hello world") == [24912, 2375]


def test_the_pattern_is_tiktokens(monkeypatch):
    monkeypatch.setattr(openai_public, "load_tiktoken_bpe", lambda *_, **__: {})
    assert openai_public.o200k_base()["pat_str"] == tokens.PATTERN


def test_awkward_texts_are_counted():
    assert tokens.count_tokens("<|endoftext|>") == 7
    assert tokens.count_tokens("\ud800") == 1
    assert 7000 < tokens.count_tokens(" " * 1_000_000 + "x") < 9000
