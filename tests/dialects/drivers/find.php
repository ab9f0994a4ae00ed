<?php
while (($line = fgets(STDIN)) !== false) {
    $text = substr($line, 1, -1);
    if ($line[0] !== " ") {
        [$group, $regex] = [(int) $line[0], "\x01$text\x01u"];
        continue;
    }
    if (@preg_match_all($regex, $text, $found) === false) {
        fwrite(STDERR, (error_get_last()["message"] ?? preg_last_error_msg()) . "\n");
        error_clear_last();
        $found = [$group => []];
    }
    echo implode(array_map(fn($fragment) => "$fragment\x01", $found[$group])), "\n";
}
