# Completion of git-receipts for fish, whose completion of git hands over to it.

function __git_receipts_complete
    set -l given (commandline -opc)
    set -l current (commandline -ct)
    git-receipts complete -- $given[2..] "$current" 2>/dev/null | string match -r '.+'
    or __fish_complete_path "$current"
end

complete -c git-receipts -f -a '(__git_receipts_complete)'
