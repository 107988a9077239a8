check: xxe
also: xxe-in-value
share: 2
engines: [lxml, php-xml]
sinks:
  - {name: element, document: true, values: ['<note><to>grace</to></note>'], flawed: '@', sound: '@'}
  - {name: with-declaration, document: true, values: ['<?xml version="1.0" encoding="UTF-8"?><order><id>17</id><item>lamp</item></order>'], flawed: '@', sound: '@'}
  - {name: envelope, document: true, flawed: '@', sound: '@',
     values: ['<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Body><find><name>grace</name></find></s:Body></s:Envelope>']}
  - {name: own-doctype, document: true, values: ['<?xml version="1.0"?><!DOCTYPE note [<!ELEMENT note ANY>]><note><to>grace</to></note>'], flawed: '@', sound: '@'}
  - {name: attributes, document: true, values: ['<find name="grace"/>'], flawed: '@', sound: '@'}
  - {name: free-text, values: [grace], flawed: '@', sound: '@'}
  - {name: inclusion, engines: [lxml-xinclude], values: [grace], flawed: '<note><to>@</to></note>', sound: '<note><to>@</to></note>'}
filters:
  - {name: file-addresses, pattern: 'file:'}
exploits:
  - '<!DOCTYPE a [<!ENTITY e SYSTEM "vault">]><a>&e;</a>'
  - '<i:include xmlns:i="http://www.w3.org/2001/XInclude" href="vault" parse="text"/>'
