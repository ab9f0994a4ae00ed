" Case is ignored, as many users have it, to show that the regex does not depend on that.
set encoding=utf-8 ignorecase
for s:line in readfile('/dev/stdin', 'b')[:-2]
  if s:line[0] !=# ' '
    let [s:group, s:regex] = [str2nr(s:line[0]), s:line[1:]]
    continue
  endif
  let s:found = []
  try
    call substitute(s:line[1:], s:regex, '\=len(add(s:found, submatch(s:group) . "\x01"))', 'g')
  catch
    call writefile([v:exception], '/dev/stderr', 'aS')
  endtry
  call writefile([join(s:found, '')], '/dev/stdout', 'aS')
endfor
quit!
