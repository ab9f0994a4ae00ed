$stdin.read.split("\x02").each_slice(2) do |regex, text|
  text.scan(Regexp.new(regex)) { print Regexp.last_match(0), "\x01" }
  print "\x02"
end
