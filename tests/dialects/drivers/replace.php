<?php
foreach (array_chunk(file("php://stdin", FILE_IGNORE_NEW_LINES), 3) as [$find, $replace, $text]) {
    echo preg_replace("\x01$find\x01u", $replace, $text), "\n";
}
