def Warning.warn(message) = $stderr.puts("#{message.chomp} in #{$source}")

$stdout.sync = true
group = regex = nil
$stdin.read.split("\n").each do |line|
  if line[0] != " "
    group, regex = line[0].to_i, Regexp.new($source = line[1..])
  else
    line[1..].scan(regex) { print Regexp.last_match(group), "\x01" }
    puts
  end
rescue RegexpError => e
  $stderr.puts e.message
  regex = /(?!)/
end
