"""Running `whatloads diff` in a real git repository, and reading its JSON."""

import json

from real_git import Clone

CLAUDE = ("--agent", "claude-code")


class Repository(Clone):
    def run(self, *words):
        return super().run("diff", *words)

    def text(self, *words):
        code, out, err = self.run(*words)
        assert code == 0, err
        return out

    def json(self, *words):
        return json.loads(self.text(*words, "--format", "json"))

    def claude(self, *words):
        return self.json(*words, *CLAUDE)["agents"][0]

    def error(self, *words):
        code, out, err = self.run(*words)
        assert (code, out) == (2, "")
        return err

    def outputs(self, *words):
        """Return all that is printed, in each of the three formats."""
        results = [self.run(*words, "--format", form) for form in ("text", "markdown", "json")]
        assert [result.code for result in results] == [0, 0, 0]
        return [result.out + result.err for result in results]

    def is_no_change(self, *words):
        answer = self.json(*words)
        return not answer["changed"] and not answer["not_compared"]


def moves(agent):
    return {change["path"]: (change["before"], change["after"]) for change in agent["changes"]}


def edits(agent):
    return {
        (text["path"], text["sent"]): [line for line in text["diff"].split("\n") if line[0] in "+-"]
        for text in agent["texts"]
    }


def omissions(answer):
    return {item["path"]: (item["cause"], item["changed"]) for item in answer["not_compared"]}
