version: "2"

run:
  allow-serial-runners: true

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [git-receipts]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - dupl
    - durationcheck
    - errorlint
    - gochecknoinits
    - gocognit
    - gocritic
    - intrange
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  exclusions:
    presets: [std-error-handling]
    rules:
      # kong fixes the signature of a command's Run.
      - linters: [unparam]
        text: Cmd\)\.Run
  settings:
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      # Imports point down. Each layer names the layers above it.
      rules:
        hooks:
          files: ["${base-path}/hooks/**", "!$test"]
          deny:
            - pkg: git-receipts/internal/doctor
        githooks:
          files: ["${base-path}/githooks/**", "!$test"]
          deny:
            - pkg: git-receipts/internal/doctor
            - pkg: git-receipts/hooks
        claims:
          files: ["${base-path}/claims/**", "!$test"]
          deny:
            - pkg: git-receipts/internal/doctor
            - pkg: git-receipts/hooks
            - pkg: git-receipts/githooks
        checks:
          files: ["${base-path}/internal/checks/**", "!$test"]
          deny:
            - pkg: git-receipts/internal/doctor
            - pkg: git-receipts/hooks
            - pkg: git-receipts/githooks
            - pkg: git-receipts/claims
        notes:
          files: ["${base-path}/notes/**", "!$test"]
          deny:
            - pkg: git-receipts/internal/doctor
            - pkg: git-receipts/hooks
            - pkg: git-receipts/githooks
            - pkg: git-receipts/claims
            - pkg: git-receipts/internal/checks
        tree:
          files: ["${base-path}/tree/**", "!$test"]
          deny:
            - pkg: git-receipts/internal/doctor
            - pkg: git-receipts/hooks
            - pkg: git-receipts/githooks
            - pkg: git-receipts/claims
            - pkg: git-receipts/internal/checks
            - pkg: git-receipts/notes
        formats:
          files: ["${base-path}/internal/ledger/**", "${base-path}/internal/transcript/**", "${base-path}/internal/shell/**", "${base-path}/internal/config/**", "${base-path}/internal/userfile/**", "!$test"]
          deny:
            - pkg: git-receipts/internal/doctor
            - pkg: git-receipts/hooks
            - pkg: git-receipts/githooks
            - pkg: git-receipts/claims
            - pkg: git-receipts/internal/checks
            - pkg: git-receipts/notes
            - pkg: git-receipts/tree
        git:
          files: ["${base-path}/internal/git/**", "!$test"]
          deny:
            - pkg: git-receipts/internal/doctor
            - pkg: git-receipts/hooks
            - pkg: git-receipts/githooks
            - pkg: git-receipts/claims
            - pkg: git-receipts/internal/checks
            - pkg: git-receipts/notes
            - pkg: git-receipts/tree
            - pkg: git-receipts/internal/ledger
            - pkg: git-receipts/internal/transcript
            - pkg: git-receipts/internal/shell
            - pkg: git-receipts/internal/config
        base:
          files: ["${base-path}/internal/text/**", "${base-path}/internal/files/**", "${base-path}/internal/hint/**", "${base-path}/internal/diag/**", "!$test"]
          deny:
            - pkg: git-receipts/internal/doctor
            - pkg: git-receipts/hooks
            - pkg: git-receipts/githooks
            - pkg: git-receipts/claims
            - pkg: git-receipts/internal/checks
            - pkg: git-receipts/notes
            - pkg: git-receipts/tree
            - pkg: git-receipts/internal/ledger
            - pkg: git-receipts/internal/transcript
            - pkg: git-receipts/internal/shell
            - pkg: git-receipts/internal/config
            - pkg: git-receipts/internal/git
