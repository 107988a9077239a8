<?php
// Evaluates one expression for each line of JSON, for the tests of rival interpreters.
set_error_handler(fn ($level, $message) => throw new ErrorException($message));
$people = new DOMDocument();
$people->loadXML('<all><person name="ada" id="17">Engine room</person><person name="grace" id="18">Harbour office</person></all>');
// An error of compilation cannot be caught, and ends the process.
ini_set('display_errors', '0');
ini_set('log_errors', '0');
register_shutdown_function(fn () => print json_encode(['error' => error_get_last()['message'] ?? '', 'ended' => true]) . "\n");

while ($line = fgets(STDIN)) {
    ['language' => $language, 'source' => $source] = json_decode($line, true);
    try {
        $reply = ['output' => $language === 'xpath'
            ? implode(',', array_map(fn ($node) => $node->textContent, [...(new DOMXPath($people))->query($source)]))
            : (string) eval("return $source;")];
    } catch (Throwable $error) {
        $reply = ['error' => $error->getMessage()];
    }
    echo json_encode($reply, JSON_INVALID_UTF8_SUBSTITUTE), "\n";
}
