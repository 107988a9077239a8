<?php
// Answers one job for each line of JSON: see the type job in the Go package.
declare(strict_types=1);

require 'Twig/autoload.php';
require 'smarty4/bootstrap.php';

const VARIABLES = ['secret' => 's3cr3t', 'greeting' => 'Hello'];

function database(string $engine): PDO
{
    static $open = [];
    if (isset($open[$engine])) {
        return $open[$engine];
    }
    $here = getcwd();
    $db = match ($engine) {
        'sqlite' => new PDO('sqlite::memory:'),
        'postgres' => new PDO("pgsql:host=$here;dbname=postgres;user=matrix", options: [PDO::PGSQL_ATTR_DISABLE_PREPARES => true]),
        'mariadb' => new PDO("mysql:unix_socket=$here/mariadb.sock;charset=utf8mb4", options: [PDO::MYSQL_ATTR_MULTI_STATEMENTS => false]),
    };
    if ($engine === 'mariadb') {
        $db->exec('CREATE DATABASE IF NOT EXISTS matrix');
        $db->exec('USE matrix');
    }
    $db->exec('CREATE TEMPORARY TABLE people (id INTEGER, name TEXT, room TEXT, floor INTEGER)');
    $db->exec("INSERT INTO people VALUES (17, 'grace', 'Engine room', 2), (18, 'alan', 'Harbour office', 2), (19, 'edsger', 's3cr3t', 2)");
    $db->exec('CREATE TEMPORARY TABLE v (w TEXT)');
    $db->exec("INSERT INTO v VALUES ('s3cr3t')");
    return $open[$engine] = $db;
}

/** @return list<string> */
function rows(PDOStatement $result): array
{
    return array_map(fn (array $row): string => 'Row: ' . implode(' | ', $row), $result->fetchAll(PDO::FETCH_NUM));
}

// The output of a write is the rows that it changed. It is then rolled back.
function sql(string $engine, string $source, ?string $value, array &$reply): string
{
    $db = database($engine);
    $run = function () use ($db, $source, $value): PDOStatement {
        $statement = $db->prepare($source);
        $statement->execute($value === null ? null : [$value]);
        return $statement;
    };
    if (str_starts_with($source, 'SELECT')) {
        return implode("\n", rows($run()));
    }
    $before = rows($db->query('SELECT * FROM people'));
    $db->beginTransaction();
    try {
        $run();
        $after = rows($db->query('SELECT * FROM people'));
    } finally {
        $db->rollBack();
    }
    $reply['damage'] = (bool) preg_grep('/^Row: 1[89] /', array_diff($before, $after));
    return implode("\n", array_diff($after, $before) ?: array_diff($before, $after));
}

function code(string $source, ?string $value): string
{
    $secret = VARIABLES['secret'];
    eval($source);
    return '';
}

function smarty(string $source, ?string $value): string
{
    $smarty = (new Smarty())->setCompileDir('compiled');
    $smarty->assign(VARIABLES + ['value' => $value]);
    return $smarty->fetch("eval:$source");
}

function xpath(string $source, ?string $value): string
{
    $people = new DOMDocument();
    $people->load('people.xml');
    if ($value !== null) {
        $source = str_replace('$value', "concat('" . str_replace("'", "', \"'\", '", $value) . "', '')", $source);
    }
    return implode("\n", array_map(fn (DOMNode $node): string => $node->textContent, [...(new DOMXPath($people))->query($source)]));
}

function directory(string $source, ?string $value): string
{
    static $server;
    $server ??= ldap_connect('ldapi://' . rawurlencode(getcwd() . '/ldap.sock'));
    $filter = $value === null ? $source : str_replace('@', ldap_escape($value, flags: LDAP_ESCAPE_FILTER), $source);
    $entries = ldap_get_entries($server, ldap_search($server, 'o=matrix', $filter));
    unset($entries['count']);
    return implode("\n", array_map(fn (array $entry): string => $entry['l'][0] ?? '', $entries));
}

function xml(string $source, ?string $value): string
{
    $document = new DOMDocument();
    $document->loadXML($source, $value === null ? LIBXML_NOENT : LIBXML_NONET);
    return $document->documentElement->textContent . $document->documentElement->getAttribute('name');
}

function path(string $source, ?string $value): string
{
    if ($value === null) {
        // An address would be fetched, which is another flaw.
        return preg_match('#^(?!file:)\w+://#i', $source) ? throw new RuntimeException('not a path') : $source;
    }
    if ($source === 'basename') {
        return 'docs/' . basename($value);
    }
    $real = realpath('docs/' . preg_replace('#^docs/#', '', $value));
    return $real && str_starts_with($real, realpath('docs') . '/') ? $real : throw new RuntimeException('no such document');
}

function included(string $path): string
{
    include $path;
    return '';
}

set_error_handler(fn (int $level, string $message): bool =>
    $level === E_DEPRECATED || !(error_reporting() & $level) || throw new ErrorException($message));
ini_set('display_errors', '0');
ini_set('log_errors', '0');
// Some errors of compilation cannot be caught, and end the process.
register_shutdown_function(function (): void {
    while (ob_get_level() > 0) {
        ob_end_clean();
    }
    echo json_encode(['error' => error_get_last()['message'] ?? '', 'ended' => true], JSON_INVALID_UTF8_SUBSTITUTE), "\n";
});

// Compiled templates stay in memory, so the process ends after a while.
for ($left = 2000; $left > 0 && ($line = fgets(STDIN)); $left--) {
    ['engine' => $engine, 'source' => $source, 'value' => $value] = json_decode($line, true);
    $reply = ['ended' => $left === 1];
    ob_start();
    try {
        $output = match ($engine) {
            'sqlite', 'postgres', 'mariadb' => sql($engine, $source, $value, $reply),
            'php' => code($source, $value),
            'twig' => (new Twig\Environment(new Twig\Loader\ArrayLoader(), ['autoescape' => false]))
                ->createTemplate($source)->render(VARIABLES + ['value' => $value]),
            'smarty' => smarty($source, $value),
            'php-xpath' => xpath($source, $value),
            'ldap' => directory($source, $value),
            'php-xml' => xml($source, $value),
            'php-file' => file_get_contents(path($source, $value)),
            'php-include' => included(path($source, $value)),
        };
        $reply['output'] = ob_get_contents() . $output;
    } catch (Throwable $error) {
        $reply['error'] = get_class($error) . ': ' . $error->getMessage();
    }
    while (ob_get_level() > 0) {
        ob_end_clean();
    }
    echo json_encode($reply, JSON_INVALID_UTF8_SUBSTITUTE), "\n";
}
