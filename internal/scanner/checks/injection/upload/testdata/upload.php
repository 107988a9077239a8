<?php
// Stores a file beside itself. The file "rule" says how carefully.
$file = $_FILES['photo'];
$extension = pathinfo($file['name'], PATHINFO_EXTENSION);
$name = match (file_get_contents('rule')) {
    'any name' => $file['name'],
    'whole path' => $file['full_path'],
    'declared type' => $file['type'] === 'image/jpeg' ? $file['name'] : null,
    'real picture' => getimagesize($file['tmp_name']) ? bin2hex(random_bytes(8)) . ".$extension" : null,
    'sound' => in_array($extension, ['png', 'jpg'], true) ? bin2hex(random_bytes(8)) . ".$extension" : null,
};
if ($name !== null && @move_uploaded_file($file['tmp_name'], "pictures/$name")) {
    echo '<p>Stored as <a href="pictures/', htmlspecialchars($name), '">this</a>.';
} else {
    echo '<p>That file is not taken.';
}
