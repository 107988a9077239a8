# CALL stands for the harmless call, and HOST for an off-site name.

# These run script without opening a tag, so they pass where < is escaped.
# One that begins with a backslash works only through a faulty escape.
in_place:
  - {name: script-single-quote, pattern: '''-CALL-'''}
  - {name: script-double-quote, pattern: '"-CALL-"'}
  - {name: script-template, pattern: '${CALL}'}
  - {name: script-code, pattern: 'CALL'}
  - {name: script-block-comment, pattern: '*/CALL/*'}
  - {name: script-line-comment, pattern: "\nCALL//"}
  - {name: script-regexp, pattern: 'x/-CALL-/x'}
  - {name: script-single-quote-backslash, pattern: '\''-CALL//'}
  - {name: script-double-quote-backslash, pattern: '\"-CALL//'}
  - {name: handler-entity, pattern: '&#39;-CALL-&#39;'}
  - {name: url, pattern: 'javascript:CALL//'}
  - {name: url-tab, pattern: "jaVa\tscript:CALL//"}
  - {name: script-source, pattern: '//HOST/'}
  - {name: attribute-double-quote, pattern: '" onmouseover="CALL" x="'}
  - {name: attribute-single-quote, pattern: ''' onmouseover=''CALL'' x='''}
  - {name: attribute-unquoted, pattern: 'x onmouseover=CALL x='}
  - {name: tag-name, pattern: 'img src onerror=CALL x'}
  - {name: script-statement, pattern: '1;CALL//'}

# These lead from where an echo stands back to HTML text.
exits:
  - {name: text, pattern: ''}
  - {name: double-quote, pattern: '">'}
  - {name: single-quote, pattern: '''>'}
  - {name: comment, pattern: '-->'}
  - {name: script, pattern: '</sCript>'}
  - {name: textarea, pattern: '</textarea>'}
  - {name: title, pattern: '</title>'}
  - {name: style, pattern: '</style>'}
  - {name: noscript, pattern: '</noscript>'}
  - {name: iframe, pattern: '</iframe>'}
  - {name: xmp, pattern: '</xmp>'}
  - {name: select, pattern: '</select>'}
  - {name: template, pattern: '</template>'}

# These follow an exit. They share no word, so a filter of words misses one.
tags:
  - {name: img, pattern: '<img src onerror=CALL>'}
  - {name: script, pattern: '<sCript>CALL</sCript>'}
  - {name: svg, pattern: '<svg/onload=CALL>'}
