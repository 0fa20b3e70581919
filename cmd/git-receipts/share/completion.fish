# Completion of git-receipts for fish. It belongs in conf.d, since fish 3.6's
# completion of git does not load that of other programs.

function __git_receipts_complete
    set -l given (commandline -opc)
    set -l current (commandline -ct)
    set -l ours 1
    test (string replace -r '.*/' '' -- $given[1]) = git
    and set ours (contains -i -- receipts $given)
    set -e given[1..$ours]
    git-receipts complete -- $given "$current" 2>/dev/null | string match -r '.+'
    or __fish_complete_path "$current"
end

complete -c git-receipts -f -a '(__git_receipts_complete)'
complete -c git -n '__fish_git_using_command receipts' -f -a '(__git_receipts_complete)'
