# Completion of git-receipts for bash. git's own completion calls _git_receipts.

# The argument is the position of the word "receipts" or "git-receipts".
__git_receipts_complete() {
	local line=${COMP_LINE:0:COMP_POINT} typed word
	local -a given
	read -ra given <<<"$line"
	[[ $line != *[[:space:]] ]] || given+=("")
	# bash replaces only what follows the last = or :
	typed=${given[${#given[@]} - 1]}
	typed=${typed%"${typed##*[=:]}"}
	COMPREPLY=()
	while IFS=$'\t' read -r word _; do
		printf -v word '%q ' "${word#"$typed"}"
		COMPREPLY+=("$word")
	done < <(git-receipts complete -- "${given[@]:$1+1}" 2>/dev/null)
}

_git_receipts() { __git_receipts_complete "${__git_cmd_idx:-1}"; }
__git_receipts_program() { __git_receipts_complete 0; }

complete -o default -o nospace -F __git_receipts_program git-receipts
