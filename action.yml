name: git-receipts
description: Require receipts for a pull request, or run only the checks that have none.

inputs:
  mode:
    description: >-
      "enforce" runs nothing and fails unless the pull request's head is verified.
      "skip" runs the checks that are unproven on the checkout, and publishes their receipts.
    default: enforce
  policy:
    description: The branch whose checks and signers are trusted.
    default: ${{ github.event.repository.default_branch }}
  signing-key:
    description: For "skip", the private SSH key that signs CI's receipts.
    default: ""
  publish:
    description: For "skip", whether to push CI's receipts. That needs write access to the contents.
    default: "true"

outputs:
  verified:
    description: '"true" if every check has a pass, otherwise "false".'
    value: ${{ steps.receipts.outputs.verified }}
  passed:
    description: For "enforce", the names of the checks that have a pass.
    value: ${{ steps.receipts.outputs.passed }}
  unproven:
    description: For "enforce", the names of the others.
    value: ${{ steps.receipts.outputs.unproven }}
  ran:
    description: For "skip", the names of the checks that ran.
    value: ${{ steps.receipts.outputs.ran }}
  reused:
    description: For "skip", the names of those that were proven already.
    value: ${{ steps.receipts.outputs.reused }}

# Names that a contributor chooses reach the scripts only through the environment.
runs:
  using: composite
  steps:
    - name: Build git-receipts, unless it is installed
      shell: bash
      run: |
        command -v git-receipts && exit
        GOBIN=$RUNNER_TEMP/git-receipts CGO_ENABLED=0 GOFLAGS='' GOTOOLCHAIN=auto \
          go -C "$GITHUB_ACTION_PATH" install ./cmd/git-receipts
        echo "$RUNNER_TEMP/git-receipts" >>"$GITHUB_PATH"
    - id: receipts
      name: Check receipts
      shell: bash
      env:
        INPUT_MODE: ${{ inputs.mode }}
        INPUT_POLICY: ${{ inputs.policy }}
        INPUT_SIGNING_KEY: ${{ inputs.signing-key }}
        INPUT_PUBLISH: ${{ inputs.publish }}
        HEAD_COMMIT: ${{ github.event.pull_request.head.sha }}
        HEAD_REPOSITORY: ${{ github.event.pull_request.head.repo.full_name }}
      run: sh "$GITHUB_ACTION_PATH/scripts/action.sh"
