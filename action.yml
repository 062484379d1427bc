name: whatloads
description: Check what AI coding agents are given, and show how a pull request changes it.

inputs:
  directory:
    description: The folder in which the agents start.
    default: .
  fail-on:
    description: The least severe finding that fails the job (error, warning or hint). By default, that of .whatloads.toml.
    default: ""
  max-growth:
    description: Fail if a pull request adds more tokens than this to a new chat, or to a chat with any one file attached.
    default: ""
  comment:
    description: Whether to keep a comment on the pull request that shows how the prompts change (true or false).
    default: "false"
  sarif-file:
    description: Where to write the findings as SARIF too.
    default: ""
  token:
    description: The token with which the comment is written.
    default: ${{ github.token }}
  comment-author:
    description: The login of that token's account. Only a comment by this account is ever edited.
    default: github-actions[bot]

# Values reach the scripts only through `env`. An expression inside a script would be run as code.
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        update-environment: false

    - id: install
      name: Install whatloads
      shell: bash
      # With -I, Python imports nothing from the repository that is being checked.
      run: |
        environment="$RUNNER_TEMP/whatloads"
        "$PYTHON" -I -m venv "$environment"
        programs="$environment/bin"
        if [ ! -d "$programs" ]; then programs="$environment/Scripts"; fi
        cd "$GITHUB_ACTION_PATH"
        "$programs/python" -I -m pip install --quiet --disable-pip-version-check --constraint constraints.txt .
        echo "command=$programs/whatloads" >> "$GITHUB_OUTPUT"
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}

    - id: check
      name: Check
      shell: bash
      run: |
        if [ "$COMMENT" != true ] && [ "$COMMENT" != false ]; then
          echo "::error::The input comment must be true or false."
          exit 2
        fi
        if [ -n "$SARIF_FILE" ]; then
          "$WHATLOADS" check --format sarif -- "$DIRECTORY" > "$SARIF_FILE" || [ $? = 1 ] || exit 2
        fi
        "$WHATLOADS" check --format github ${FAIL_ON:+"--fail-on=$FAIL_ON"} -- "$DIRECTORY"
      env:
        WHATLOADS: ${{ steps.install.outputs.command }}
        DIRECTORY: ${{ inputs.directory }}
        FAIL_ON: ${{ inputs.fail-on }}
        SARIF_FILE: ${{ inputs.sarif-file }}
        COMMENT: ${{ inputs.comment }}

    - id: diff
      name: Show how the prompts change
      if: >-
        ${{ !cancelled() && steps.install.outcome == 'success' && github.event_name == 'pull_request'
        && (inputs.comment == 'true' || inputs.max-growth != '') }}
      shell: bash
      run: |
        body="$RUNNER_TEMP/whatloads-diff.md"
        status=0
        "$WHATLOADS" diff "origin/$GITHUB_BASE_REF...HEAD" "--dir=$DIRECTORY" --format markdown \
          ${MAX_GROWTH:+"--max-growth=$MAX_GROWTH"} > "$body" || status=$?
        if [ "$status" -gt 1 ]; then
          echo "::error::whatloads diff failed; the log says why. It needs actions/checkout with fetch-depth: 0."
          exit "$status"
        fi
        cat "$body" >> "$GITHUB_STEP_SUMMARY"
        if [ "$status" = 1 ]; then
          echo "::error::This pull request does not pass max-growth. The job's summary says why."
        fi
        if [ "$COMMENT" = true ] && [ "$IS_READ_ONLY" != true ]; then
          issues="repos/$GITHUB_REPOSITORY/issues"
          ours=$(gh api --paginate "$issues/$PR/comments" --jq '.[]
            | select(.user.login == env.COMMENT_AUTHOR)
            | select(.body | startswith("<!-- whatloads diff -->"))
            | .id')
          if [ -n "$ours" ]; then
            gh api --silent --method PATCH "$issues/comments/${ours##*[!0-9]}" --field "body=@$body"
          else
            gh api --silent --method POST "$issues/$PR/comments" --field "body=@$body"
          fi
        fi
        exit "$status"
      env:
        WHATLOADS: ${{ steps.install.outputs.command }}
        DIRECTORY: ${{ inputs.directory }}
        MAX_GROWTH: ${{ inputs.max-growth }}
        COMMENT: ${{ inputs.comment }}
        COMMENT_AUTHOR: ${{ inputs.comment-author }}
        GH_TOKEN: ${{ inputs.token }}
        PR: ${{ github.event.number }}
        # The token of a pull request from a fork or from Dependabot may not comment.
        IS_READ_ONLY: >-
          ${{ github.event.pull_request.head.repo.full_name != github.repository || github.actor == 'dependabot[bot]' }}
