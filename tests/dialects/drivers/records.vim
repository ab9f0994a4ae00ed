" The text is searched in a buffer, where `^`, `$` and classes treat line breaks differently than in a string.
set encoding=utf-8 ignorecase
let s:items = split(join(readfile('/dev/stdin', 'b'), "\n"), "\x02")
let s:output = ''
for s:index in range(1, len(s:items) - 1, 2)
  enew!
  call setline(1, split(s:items[s:index], "\n"))
  let [@/, s:found] = [s:items[s:index - 1], []]
  silent %substitute//\=len(add(s:found, submatch(0) . "\x01"))/ge
  let s:output .= join(s:found, '') . "\x02"
endfor
call writefile(split(s:output, "\n", 1), '/dev/stdout', 'abS')
quitall!
