use strict;
use warnings;
use open qw(:std :encoding(UTF-8));

chomp(my @lines = <STDIN>);
while (my ($find, $replace, $text) = splice @lines, 0, 3) {
    # In Perl a replacement is source code.
    eval "\$text =~ s\x01\$find\x01$replace\x01g; 1" or die $@;
    print "$text\n";
}
