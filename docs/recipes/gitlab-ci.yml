# Keep the job that you want. Its image needs git, ssh-keygen and git-receipts.

.receipts:
  before_script:
    # The trusted checks and signers are those of the default branch of the project
    # that is merged into, even when the pipeline runs in a fork.
    - |
      upstream=origin
      if [ "${CI_MERGE_REQUEST_PROJECT_URL:-$CI_PROJECT_URL}" != "$CI_PROJECT_URL" ]; then
        upstream=$CI_MERGE_REQUEST_PROJECT_URL.git
      fi
      git fetch --quiet --no-tags "$upstream" +HEAD:refs/ci/policy

# Runs nothing, and fails unless the merge request's head has receipts.
receipts-enforce:
  extends: .receipts
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - |
      head=${CI_MERGE_REQUEST_SOURCE_BRANCH_SHA:-$CI_COMMIT_SHA}
      git cat-file -e "$head" 2>/dev/null || git fetch --quiet --no-tags origin "$head"
      set -- --fetch "$upstream"
      # Receipts that are read from a fork's URL count only if they are signed.
      if [ "$CI_MERGE_REQUEST_SOURCE_PROJECT_URL" != "$CI_MERGE_REQUEST_PROJECT_URL" ]; then
        set -- "$@" --fetch "$CI_MERGE_REQUEST_SOURCE_PROJECT_URL.git"
      fi
      git receipts verify --policy refs/ci/policy "$@" "$head"

# Runs the checks that nobody has proven on this content, and publishes the
# receipts. RECEIPTS_SIGNING_KEY is a variable of type File. To publish, allow git
# pushes under Settings > CI/CD > Job token permissions.
receipts-skip:
  extends: .receipts
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - |
      git config user.name CI
      git config user.email ci@example.com
      if [ -n "${RECEIPTS_SIGNING_KEY:-}" ]; then
        chmod 600 "$RECEIPTS_SIGNING_KEY"
        git config receipts.signingKey "$RECEIPTS_SIGNING_KEY"
      fi
      git receipts sync origin || echo "could not fetch receipts, so every check runs"
      status=0
      git receipts run --policy refs/ci/policy || status=$?
      git receipts sync origin || echo "could not publish the receipts"
      exit "$status"
