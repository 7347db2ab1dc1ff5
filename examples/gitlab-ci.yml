# Nitmend with no server: copy this into .gitlab-ci.yml. See docs/gitlab.md.
#
# Set two CI/CD variables: NITMEND_GITLAB_TOKEN (masked), and NITMEND_SOURCE, which pip installs:
# git+https://HOST/OWNER/nitmend@COMMIT.

.nitmend:
  image: python:3.12-bookworm
  needs: []
  allow_failure: true
  variables:
    GIT_STRATEGY: none # Nitmend reads through the API, and runs nothing from the project.
    NITMEND_GITLAB_URL: $CI_SERVER_URL
  before_script:
    - python -I -m venv /opt/nitmend
    - /opt/nitmend/bin/pip install --quiet "$NITMEND_SOURCE"

# On each push to a merge request. Run it again from the pipeline to answer newer comments.
nitmend:
  extends: .nitmend
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event" && $NITMEND_GITLAB_TOKEN
  resource_group: nitmend-$CI_MERGE_REQUEST_IID
  script:
    - /opt/nitmend/bin/nitmend review --post
      "$CI_MERGE_REQUEST_PROJECT_URL/-/merge_requests/$CI_MERGE_REQUEST_IID"

# A comment starts no pipeline. Add a pipeline schedule, and this answers the twenty open merge
# requests that were active last. It runs on the default branch, so the token can be protected.
nitmend-sweep:
  extends: .nitmend
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule" && $NITMEND_GITLAB_TOKEN
  resource_group: nitmend-sweep
  script:
    - |
      numbers=$(curl --silent --show-error --fail --header "PRIVATE-TOKEN: $NITMEND_GITLAB_TOKEN" \
        "$CI_API_V4_URL/projects/$CI_PROJECT_ID/merge_requests?state=opened&order_by=updated_at" |
        python -I -c 'import json, sys; print(*(found["iid"] for found in json.load(sys.stdin)))')
      failed=0
      for number in $numbers; do
        /opt/nitmend/bin/nitmend review --post "$CI_PROJECT_URL/-/merge_requests/$number" || failed=1
      done
      exit "$failed"
