#compdef git-receipts
#description run checks, keep receipts and gate pushes

# zsh's completion of git calls this too, with "receipts" as the first word.
_git-receipts() {
  local line
  local -a choices
  for line in ${(f)"$(git-receipts complete -- "${(@Q)words[2,CURRENT]}" 2>/dev/null)"}; do
    choices+=("${${${line//:/\\:}/$'\t'/:}%:}")
  done
  _describe 'git receipts' choices || _files
}

if [[ $funcstack[1] == _git-receipts ]]; then
  _git-receipts "$@"
else
  compdef _git-receipts git-receipts
fi
