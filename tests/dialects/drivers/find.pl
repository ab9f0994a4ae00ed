use v5.26;
use warnings;
use open qw(:std :utf8);

$| = 1;
STDERR->autoflush;
my ($group, $regex);
while (my $line = <STDIN>) {
    chomp $line;
    my ($kind, $text) = (substr($line, 0, 1), substr($line, 1));
    if ($kind ne " ") {
        ($group, $regex) = ($kind, eval { qr/$text/ } // do { warn $@; qr/(?!)/ });
        next;
    }
    print substr($text, $-[$group], $+[$group] - $-[$group]), "\x01" while $text =~ /$regex/g;
    print "\n";
}
