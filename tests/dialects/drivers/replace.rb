$stdin.each_line(chomp: true).each_slice(3) do |find, replace, text|
  puts text.gsub(Regexp.new(find), replace)
end
