name: Nitmend
description: Answers reviewers' requests with one-click suggestions, and reads the review's tone.
branding:
  icon: check-square
  color: green

# An input that is left empty falls back to the step's NITMEND_* variable, then to .nitmend.toml.
inputs:
  github-token:
    description: A token with `contents` read and `pull-requests` write.
    default: ${{ github.token }}
  mode:
    description: "`automatic` answers requests unprompted; `on-request` waits for `/nitmend`."
  dry-run:
    description: "`true` decides and reports in the job summary, but posts nothing."
  min-confidence:
    description: The confidence, from 0 to 1, that an unprompted suggestion needs.
  ignore-paths:
    description: Files that get no suggestions, as .gitignore patterns, one a line.
  ignore-users:
    description: Accounts whose comments are neither answered nor counted, one a line.
  budget:
    description: Language-model tokens for one pull request.
  summary:
    description: "`false` shrinks the summary comment to one line."
  model:
    description: A model's name at the endpoint, or `local` for the small shipped editor.
  openai-base-url:
    description: An OpenAI-compatible endpoint.
  openai-api-key:
    description: The endpoint's key. Pass a secret.
  examples:
    description: A history file on the runner, to draw few-shot examples from.
  ranker:
    description: A ranker on the runner, saved by `nitmend train ranker`.
  tone-model:
    description: Another sentiment classifier than the shipped one.
  alert-webhook:
    description: A Slack-compatible webhook for private toxicity alerts. Pass a secret.

outputs:
  suggestions:
    description: The suggestions that this run posted.
    value: ${{ steps.review.outputs.suggestions }}
  positive:
    description: The pull request's positive comments.
    value: ${{ steps.review.outputs.positive }}
  neutral:
    description: The pull request's neutral comments.
    value: ${{ steps.review.outputs.neutral }}
  negative:
    description: The pull request's negative comments.
    value: ${{ steps.review.outputs.negative }}
  tokens:
    description: The language-model tokens that this run spent.
    value: ${{ steps.review.outputs.tokens }}

runs:
  using: composite
  steps:
    - name: Name the environment
      id: environment
      shell: bash
      env:
        MODEL: ${{ inputs.model }}
      run: bash "$GITHUB_ACTION_PATH/bot/action/environment.sh" name "${MODEL:-${NITMEND_MODEL:-}}"

    - name: Restore the environment
      id: cache
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.environment.outputs.folder }}
        key: ${{ steps.environment.outputs.key }}

    - name: Install Nitmend
      shell: bash
      env:
        FOLDER: ${{ steps.environment.outputs.folder }}
        LOCK: ${{ steps.environment.outputs.lock }}
      run: bash "$GITHUB_ACTION_PATH/bot/action/environment.sh" install "$FOLDER" "$LOCK"

    - name: Review
      id: review
      shell: bash
      env:
        FOLDER: ${{ steps.environment.outputs.folder }}
        GITHUB_TOKEN: ${{ inputs.github-token }}
        WITH_NITMEND_MODE: ${{ inputs.mode }}
        WITH_NITMEND_DRY_RUN: ${{ inputs.dry-run }}
        WITH_NITMEND_MIN_CONFIDENCE: ${{ inputs.min-confidence }}
        WITH_NITMEND_IGNORE_PATHS: ${{ inputs.ignore-paths }}
        WITH_NITMEND_IGNORE_USERS: ${{ inputs.ignore-users }}
        WITH_NITMEND_BUDGET: ${{ inputs.budget }}
        WITH_NITMEND_SUMMARY: ${{ inputs.summary }}
        WITH_NITMEND_MODEL: ${{ inputs.model }}
        WITH_OPENAI_BASE_URL: ${{ inputs.openai-base-url }}
        WITH_OPENAI_API_KEY: ${{ inputs.openai-api-key }}
        WITH_NITMEND_EXAMPLES: ${{ inputs.examples }}
        WITH_NITMEND_RANKER: ${{ inputs.ranker }}
        WITH_NITMEND_TONE_MODEL: ${{ inputs.tone-model }}
        WITH_NITMEND_ALERT_WEBHOOK: ${{ inputs.alert-webhook }}
      run: |
        for input in "${!WITH_NITMEND_@}" "${!WITH_OPENAI_@}"; do
          if [ -n "${!input}" ]; then export "${input#WITH_}=${!input}"; fi
        done
        # The job's own PYTHONPATH could name the checkout, which may hold a pull request's code.
        unset PYTHONPATH PYTHONHOME
        HF_HOME="${HF_HOME:-$FOLDER/models}" "$FOLDER/venv/bin/nitmend" action

    # Only these runs can save to the default branch's cache, which is the one that all runs read.
    - name: Save the environment
      if: >-
        steps.cache.outputs.cache-hit != 'true'
        && (github.event_name == 'schedule'
        || github.event_name == 'workflow_dispatch'
        && github.ref_name == github.event.repository.default_branch)
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.environment.outputs.folder }}
        key: ${{ steps.environment.outputs.key }}
