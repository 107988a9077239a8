# Files that a browser or a server would run. Each does nothing, or multiplies two numbers.
#
# {word} is a fresh marker and {product} a multiplication. {extension}, {type} and {format} are the ending,
# the media type and the content of an ordinary file that the form takes. The names are stored in proofs.
pages:
  - {name: html, ending: html, type: text/html, content: '<!DOCTYPE html><script>void "{word}"</script>'}
  - {name: svg, ending: svg, type: image/svg+xml, content: '<svg xmlns="http://www.w3.org/2000/svg"><script>void "{word}"</script></svg>'}
  - {name: xml, ending: xml, type: text/xml, content: '<svg xmlns="http://www.w3.org/2000/svg"><script>void "{word}"</script></svg>'}
  - {name: htm-as-ordinary, ending: "{extension}.htm", type: "{type}", content: '{format}<script>void "{word}"</script>'}
  - {name: declared-html, ending: "{extension}", type: text/html, content: '{format}<script>void "{word}"</script>'}
scripts:
  - {name: php, ending: php, type: "{type}", content: "{word}<?php echo {product}; ?>"}
  - {name: php-as-ordinary, ending: "{extension}.php", type: "{type}", content: "{format}{word}<?php echo {product}; ?>"}
  - {name: phtml, ending: phtml, type: "{type}", content: "{format}{word}<?php echo {product}; ?>"}
  - {name: php-inside, ending: "php.{extension}", type: "{type}", content: "{format}{word}<?php echo {product}; ?>"}
  - {name: jsp, ending: jsp, type: "{type}", content: "{word}<%= {product} %>"}
  - {name: aspx, ending: aspx, type: "{type}", content: "{word}<%= {product} %>"}

# Where a file is looked for when no page links to it, beside the form's address and at the root.
folders: [uploads, upload, files, media, images, attachments, static/uploads]
