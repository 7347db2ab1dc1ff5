# Save as .github/workflows/nitmend.yml, beside nitmend-signal.yml from this folder.
# It holds a token that can write, so never add a step that checks out or runs the pull request.
name: Nitmend

on: # zizmor: ignore[dangerous-triggers] It reads no artifact and runs none of the fork's code.
  workflow_run:
    workflows: [Nitmend signal]
    types: [completed]
  issue_comment:
    types: [created, edited]
  # Catches up on signals that wait for approval, and saves the cache: the two above only read it.
  schedule:
    - cron: "23 * * * *"

permissions: {}

jobs:
  nitmend:
    name: Answer the review
    if: github.event_name != 'issue_comment' || github.event.issue.pull_request
    runs-on: ubuntu-latest
    timeout-minutes: 15
    # Runs on one pull request take turns. The signal's title is its number, and serves only here.
    concurrency:
      group: nitmend-${{ github.event.issue.number || github.event.workflow_run.display_title || 'sweep' }}
    permissions:
      contents: read # the commented files and .nitmend.toml
      pull-requests: write # the replies and the summary
    steps:
      # Replace OWNER, and the zeros with the commit of Nitmend that you want to run.
      - uses: OWNER/nitmend@0000000000000000000000000000000000000000
