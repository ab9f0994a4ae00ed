use v5.26;
use warnings;
use open qw(:std :utf8);

my @items = split /\x02/, do { local $/; <STDIN> };
while (my ($regex, $text) = splice @items, 0, 2) {
    print "$&\x01" while $text =~ /$regex/g;
    print "\x02";
}
