# For a request that holds a document: the declarations of a document type.
fetches:
  - {name: general, pattern: '<!ENTITY e SYSTEM "ADDRESS">', control: '<!-- ADDRESS -->'}
  - {name: parameter, pattern: '<!ENTITY % p SYSTEM "ADDRESS"> %p;', control: '<!-- ADDRESS -->'}

# For any other value. This is a whole document, and malformed inside another.
telltale: '<?xml version="1.0"?><a>WORD</a>'
# An inclusion of an empty text ends the process of some versions of libxml2, so none has parse="text".
conditions:
  - name: document
    pattern: '<!DOCTYPE a[<!ENTITY e SYSTEM "/dev/SAMEFOLDERnull">]><a>WORD&e;</a>'
    control: '<!DOCTYPE a[<!ENTITY e SYSTEM "/dev-SAMEFOLDERnull">]><a>WORD&e;</a>'
    echo: 'null'
    wording: 'The probe, %s, names the null device, which is empty. The control, %s, names a file that does not exist.'
  - name: inclusion
    pattern: 'VALUE<i:include xmlns:i="http://www.w3.org/2001/XInclude" href="WORD"><i:fallback/></i:include>'
    control: 'VALUE<i:include xmlns:i="http://www.w3.org/2001/XInclude" href="WORD"><i:backfall/></i:include>'
    wording: 'The probe, %s, includes a file that does not exist, or else nothing. The control, %s, insists on the file.'
callbacks:
  - name: document
    pattern: '<!DOCTYPE a[<!ENTITY e SYSTEM "ADDRESS">]><a>WORD&e;</a>'
    control: '<!DOCTYPE a[<!-- ADDRESS -->]><a>WORD</a>'
    when: [hinted, blind no-reflected no-number]
    from: standard
  - name: inclusion
    pattern: 'VALUE<i:include xmlns:i="http://www.w3.org/2001/XInclude" href="ADDRESS"><i:fallback/></i:include>'
    control: 'VALUE<i:include xmlns:i="urn:WORD" href="ADDRESS"><i:fallback/></i:include>'
    when: [hinted]
    from: standard
