"""Recognises secrets: files by their names, and credentials by their well-known forms."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from whatloads.formats.text import decode

_KEY_FILE = re.compile(
    r"(?:[^/]\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx)|(?:^|/)id_(?:rsa|dsa|ecdsa|ed25519)(?:[-_][\w-]+)?)$", re.I
)
_COPY_ENDING = re.compile(r"(?<=[^/])(?:~|\.(?:bak|backup|old|orig|local|save))+$", re.IGNORECASE)
"""The ending of a backup or a personal copy, which is as secret as the original."""
_SECRET_FILE = re.compile(
    r"""(?:^|/)(?:
        \.env(?:[-_.][^/]+)? | [^/]+\.(?:env|tfvars(?:\.json)?|tfstate|secrets?) | \.dev\.vars | kubeconfig | _netrc
      | \.(?:netrc|npmrc|pypirc|pgpass|htpasswd|envrc|git-credentials|dockercfg|s3cfg|my\.cnf|vault-token)
      | \.(?:ssh|gnupg|aws|kube|secrets)/.+ | \.docker/config\.json | \.git/config | secrets/[^/]+
      | (?:[^/]*[-_.])?(?:secrets?|credentials?|passwords?|service[-_]?account(?:[-_]?key)?)
        (?:(?:[-_.][^/]+)?\.(?:json|ya?ml|toml|ini|txt|cfg|conf|properties|xml|csv))?
    )$""",
    re.IGNORECASE | re.VERBOSE,
)
_HARMLESS_FILE = re.compile(
    r"(?:(?:^|[-_./])(?:example|sample|template|dist|defaults?|schema)\b[^/]*|\.(?:pub|md|mdc|[jt]sx?|py|go|rs|cs|java))$",
    re.IGNORECASE,
)

WITHHELD = "[withheld]"
_INSIDE_A_WORD = re.compile(r"(?<=[A-Za-z0-9])(?<!\\[nrt])(?<!%[0-9A-Fa-f]{2})\w")
"""No credential begins here. One does begin after an escaped line break, or after an escape in a URL."""
_BREAK = r"(?:[\s\"',>#]|\\[nr]){1,80}"
"""What separates the lines of a key that is quoted, indented, commented out or escaped."""
_BASE64 = "[A-Za-z0-9+/=]"


class _Form(NamedTuple):
    kind: str
    clues: tuple[str, ...]
    """Every match holds one of these, in lower case. Looking for them first is many times quicker."""
    pattern: str
    """Where it has a group `secret`, only that is the credential."""


def _token(kind: str, prefixes: str, rest: str) -> _Form:
    """Describe a token that is one of some space-separated prefixes, followed by the pattern `rest`."""
    choices = prefixes.split()
    return _Form(kind, tuple(prefix.lower() for prefix in choices), f"(?:{'|'.join(map(re.escape, choices))}){rest}")


_QUOTES = r"""["'\\]*"""
_FORMS = (
    _token("a GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", r"\w{30,}"),
    _token("a GitLab token", "glpat- gldt- glrt- glptt-", r"[\w-]{20,}"),
    _token("an AWS access key", "AKIA ASIA", r"[A-Z0-9]{16}\b"),
    _token("an API key", "sk-ant- sk-proj- sk-svcacct- sk-admin- sk-or-v1-", r"[\w-]{20,}"),
    _token("an API key", "sk-", r"[A-Za-z0-9]{20,}"),
    _token("an API key", "gsk_ xai- pplx- hf_", r"[A-Za-z0-9]{30,}"),
    _token("a Google credential", "AIza GOCSPX- ya29.", r"[\w-]{28,}"),
    _token("a Slack token", "xoxa- xoxb- xoxe- xoxp- xoxr- xoxs- xapp-", r"[A-Za-z0-9-]{15,}"),
    _token("a Stripe key", "sk_live_ sk_test_ rk_live_ rk_test_ whsec_", r"[A-Za-z0-9]{20,}"),
    _token("a package registry's token", "npm_ rubygems_", r"[A-Za-z0-9]{36,}"),
    _token("a package registry's token", "pypi-AgE dckr_pat_", r"[\w-]{27,}"),
    _token("a SendGrid key", "SG.", r"[\w-]{20,30}\.[\w-]{40,}"),
    _token("an API token", "dop_v1_ shpat_ shpss_ lin_api_ ntn_ sbp_ sntrys_ sntryu_ hvs. ATATT3", r"[\w=-]{30,}"),
    _token("a JSON Web Token", "eyJ", r"[\w-]{10,4096}+\.eyJ[\w-]{10,}+\.[\w-]{10,}"),
    _token("an Azure key", "AccountKey= SharedAccessKey=", r"(?P<secret>[A-Za-z0-9+/]{40,}={0,2})"),
    _token("a webhook's secret", "hooks.slack.com/services/ discord.com/api/webhooks/", r"(?P<secret>[\w/-]{30,})"),
    _Form(
        "an AWS secret key",
        ("secret_access_key", "secretaccesskey"),
        rf"(?i:secret_?access_?key){_QUOTES}\s*[:=]\s*{_QUOTES}(?P<secret>[A-Za-z0-9/+]{{40}})",
    ),
    _Form(
        "an authorization header",
        ("authorization",),
        rf"(?i:authorization{_QUOTES}:\s*{_QUOTES}(?:bearer|basic|token)) +(?P<secret>[\w.~+/=-]{{20,}})",
    ),
    _Form(
        "a password in a URL",
        ("://",),
        r"://[^\s:/@]{0,200}+:(?P<secret>[^\s/]{3,200})@(?P<host>[\w.-]*)",
    ),
    _Form("a token in a URL", ("://",), r"://(?P<secret>[A-Za-z0-9]{36,200}+)@(?P<host>[\w.-]*)"),
    _Form(
        "a password in a connection string",
        ("password=", "pwd="),
        r"(?i:server|host|data source)=(?:tcp:)?(?P<host>[\w.-]*+)[^\n]{0,300}?"
        r"; ?(?i:password|pwd)=(?P<secret>[^\s;\"'`]{3,200}+)",
    ),
    _Form(
        "a private key",
        ("private key",),
        r"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
        rf"(?:{_BREAK}[A-Za-z-]+: [^\r\n\\]+)*+(?:{_BREAK})?"  # header lines, such as Proc-Type
        rf"(?P<secret>{_BASE64}{{16,}}+(?:{_BREAK}{_BASE64}{{16,}}+)*+"
        rf"(?:{_BREAK}{_BASE64}+(?={_BREAK}(?:-----END|=)))*+)",  # a short last line
    ),
)
_CLUES = frozenset(clue for form in _FORMS for clue in form.clues)
_VARIABLE = re.compile(r"^[$<{\[*]|^%(?![2-7][0-9A-Fa-f])|\$\{")
_MADE_UP = re.compile(r"(?i)example|placeholder|your[-_]|changeme|redacted|dummy|([x0*.])\1{5}")
_MADE_UP_HOST = re.compile(
    r"[^.]*|127\.0\.0\.1|0\.0\.0\.0|(?:.*\.)?example\.\w+|.*\.(?:example|test|invalid|localhost)"
)


class Credential(NamedTuple):
    kind: str
    """What it is, with its article: "a GitHub token"."""
    start: int
    end: int
    is_made_up: bool
    """Whether it is evidently an example, such as `ghp_xxxx…`."""


def looks_secret(path: str) -> bool:
    """Return whether a file's name says that it holds secrets."""
    path = _COPY_ENDING.sub("", path)
    if _KEY_FILE.search(path):
        return True
    return bool(_SECRET_FILE.search(path)) and not _HARMLESS_FILE.search(path)


def clues_in(text: str) -> frozenset[str]:
    """Return the fragments in a text that a credential could hold, such as `ghp_`. None spans two lines."""
    lower_case = text.replace("\0", "").lower()
    return frozenset(clue for clue in _CLUES if clue in lower_case)


def credentials_in(text: str, clues: Collection[str] | None = None) -> list[Credential]:
    """Return the credentials in the order of the text. None overlaps another.

    Finding the clues is most of the work. A caller that has them can pass them, and may include further ones.
    """
    if clues is None:
        clues = clues_in(text)
    credentials: list[Credential] = []
    for credential in sorted(_matches(text, clues), key=lambda each: (each.start, -each.end)):
        if credentials and credential.start < credentials[-1].end:
            credentials[-1] = credentials[-1]._replace(end=max(credential.end, credentials[-1].end))
        else:
            credentials.append(credential)
    return credentials


def secrets_in_file(data: bytes) -> list[str]:
    """Return the text of each credential in a file.

    A made-up one is left out, unless it has several lines: a real key may hold a run such as `000000` by chance.
    """
    text = decode(data)
    secrets = []
    for credential in credentials_in(text):
        secret = text[credential.start : credential.end]
        if not credential.is_made_up or "\n" in secret:
            secrets.append(secret)
    return secrets


def masked(text: str) -> str:
    """Return the text with `WITHHELD` in place of each credential."""
    pieces, position = [], 0
    for credential in credentials_in(text):
        pieces += [text[position : credential.start], WITHHELD]
        position = credential.end
    return "".join(pieces) + text[position:]


def _matches(text: str, clues: Collection[str]) -> Iterator[Credential]:
    if "\0" in text:  # An agent that reads UTF-16 as UTF-8 puts a NUL after each character.
        places = [place for place, character in enumerate(text) if character != "\0"]
        for each in _matches(text.replace("\0", ""), clues):
            yield each._replace(start=places[each.start], end=places[each.end - 1] + 1)
        return
    for form in _FORMS:
        if not any(clue in clues for clue in form.clues):
            continue
        for match in re.finditer(form.pattern, text, re.ASCII):
            groups = match.groupdict()
            start, end = match.span("secret" if "secret" in groups else 0)
            secret = text[start:end]
            if _VARIABLE.search(secret) or _INSIDE_A_WORD.match(text, match.start()):
                continue
            # A plain word, such as "password" or YOUR_TOKEN, only shows where the secret goes.
            is_word = re.fullmatch(r"[a-z_-]+|[A-Z_-]+", secret) is not None and "secret" in groups
            is_local = "host" in groups and _MADE_UP_HOST.fullmatch(groups["host"]) is not None
            is_made_up = is_word or is_local or _MADE_UP.search(secret) is not None
            yield Credential(form.kind, start, end, is_made_up)
