// Each script hands the words typed so far to `lore completions --word`, so an installed script never goes stale.
// No answer means that a path is wanted, and the shell completes that itself.

const bash = `_lore() {
  local candidate
  COMPREPLY=()
  while IFS=$'\\t' read -r candidate _; do
    COMPREPLY+=("$candidate")
  done < <(lore completions "--word=\${COMP_WORDS[COMP_CWORD]}" -- "\${COMP_WORDS[@]:1:COMP_CWORD-1}" 2>/dev/null)
}
complete -o default -F _lore lore
`;

const zsh = `#compdef lore
_lore() {
  local -a candidates
  candidates=(\${(f)"$(lore completions "--word=$PREFIX" -- "\${(@)words[2,CURRENT-1]}" 2>/dev/null)"})
  if (( ! $#candidates )); then
    _files
    return
  fi
  candidates=("\${(@)candidates//:/\\\\:}")
  candidates=("\${(@)candidates/$'\\t'/:}")
  _describe lore candidates
}
if [[ $funcstack[1] == _lore ]]; then _lore "$@"; else compdef _lore lore; fi
`;

const fish = `function __lore_complete
    set -l word (commandline -ct)
    set -l words (commandline -opc)
    set -l candidates (lore completions "--word=$word" -- $words[2..] 2>/dev/null)
    if set -q candidates[1]
        printf '%s\\n' $candidates
    else
        __fish_complete_path "$word"
    end
end
complete -c lore -f -a '(__lore_complete)'
`;

const powershell = `Register-ArgumentCompleter -Native -CommandName lore -ScriptBlock {
  param($word, $command, $cursor)
  $words = @($command.CommandElements | Where-Object { $_.Extent.EndOffset -lt $cursor } |
    Select-Object -Skip 1 | ForEach-Object { $_.Extent.Text })
  lore completions "--word=$word" '--' @words 2>$null | ForEach-Object {
    $candidate, $help = $_ -split "\`t"
    if (-not $help) { $help = $candidate }
    [System.Management.Automation.CompletionResult]::new($candidate, $candidate, 'ParameterValue', $help)
  }
}
`;

export const SCRIPTS = new Map(Object.entries({ bash, zsh, fish, powershell }));
