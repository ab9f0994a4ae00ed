<?php
foreach (array_chunk(explode("\x02", stream_get_contents(STDIN), -1), 2) as [$regex, $text]) {
    preg_match_all("\x01$regex\x01u", $text, $found);
    echo implode(array_map(fn($record) => "$record\x01", $found[0])), "\x02";
}
