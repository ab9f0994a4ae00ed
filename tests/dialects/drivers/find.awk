/^[0-9]/ { group = substr($0, 1, 1); regex = substr($0, 2); next }
{
    count = split(gensub(regex, "\002\\" group "\001", "g", substr($0, 2)), pieces, "\002")
    for (piece = 2; piece <= count; piece++) printf "%s", substr(pieces[piece], 1, index(pieces[piece], "\001"))
    print ""
    fflush()
}
