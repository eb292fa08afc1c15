function __caravan_complete
    set -l word (commandline -ct)
    set -l flag (string match -r -- '^-[^=]*=' "$word")
    set -l found (env COMP_LINE=(commandline -cp | string join ' ') (commandline -opc)[1] 2>/dev/null)
    if set -q found[1]
        printf '%s\n' "$flag"$found
    else
        __fish_complete_path "$word"
    end
end
complete -c caravan -f -a '(__caravan_complete)'
