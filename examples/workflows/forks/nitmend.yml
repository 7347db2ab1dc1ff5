# Save as .github/workflows/nitmend.yml, beside nitmend-signal.yml from this folder.
# It holds a token that can write, so never add a step that checks out or runs the pull request.
name: Nitmend

on: # zizmor: ignore[dangerous-triggers] It reads no artifact and runs none of the fork's code.
  workflow_run:
    workflows: [Nitmend signal]
    types: [completed]
  issue_comment:
    types: [created, edited]
  # Run it by hand to catch up on the active pull requests, and to save the cache that all runs read.
  workflow_dispatch:

permissions: {}

jobs:
  nitmend:
    name: Answer the review
    # A skipped job is free. Skip what bots do, comments on issues, and signals that were skipped.
    if: >-
      github.event.sender.type != 'Bot'
      && (github.event_name != 'issue_comment' || github.event.issue.pull_request)
      && github.event.workflow_run.conclusion != 'skipped'
    runs-on: ubuntu-latest
    timeout-minutes: 15
    concurrency:
      # The signal's title is the pull request's number.
      group: nitmend-${{ github.event.issue.number || github.event.workflow_run.display_title }}
      queue: max # Runs take turns. Without this, a waiting run is cancelled and shows as failed.
    permissions:
      contents: read # the commented files and .nitmend.toml
      pull-requests: write # the replies and the summary
    steps:
      # Replace OWNER, and the zeros with the commit of Nitmend that you want to run.
      - uses: OWNER/nitmend@0000000000000000000000000000000000000000
