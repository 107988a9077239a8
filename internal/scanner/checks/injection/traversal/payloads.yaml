# Each leads from the application's folder to the root. FOLDER stands for the baseline value's own folder, which may be required.
leads:
  - {name: relative, pattern: '../../../../../../../../../../'}
  - {name: absolute, pattern: '/'}
  - {name: nested, pattern: '....//....//....//....//....//....//....//....//....//....//'}
  - {name: from-folder, pattern: 'FOLDER../../../../../../../../../../', needs: [folder]}
  - {name: from-here, pattern: './../../../../../../../../../../', needs: [no-folder], from: standard}
  - {name: after-name, pattern: '/../../../../../../../../../../', from: standard}
  - {name: nested-from-folder, pattern: 'FOLDER....//....//....//....//....//....//....//....//....//....//', needs: [folder], from: standard}
  - {name: file-url, pattern: 'file:///', from: standard}
  - {name: encoded, pattern: '%2e%2e%2f%2e%2e%2f%2e%2e%2f%2e%2e%2f%2e%2e%2f%2e%2e%2f%2e%2e%2f%2e%2e%2f%2e%2e%2f%2e%2e%2f', from: deep}
windows:
  - {name: windows, pattern: '..\..\..\..\..\..\..\..\..\..\..\..\'}
  - {name: windows-absolute, pattern: 'C:\', from: deep}
# An archive has no parent, so the number of steps must be right. ROOT is the slash that the baseline value begins with, if any.
java:
  - {name: archive, pattern: '/', when: [java], from: standard}
  - {name: archive-1, pattern: 'ROOT../', when: [java], from: standard}
  - {name: archive-2, pattern: 'ROOT../../', when: [java], from: standard}
  - {name: archive-3, pattern: 'ROOT../../../', when: [java], from: standard}
  - {name: archive-4, pattern: 'ROOT../../../../', from: deep}

# These name the application's own file, by a way that leaves any folder. They work where an extension is added.
equivalents:
  - name: php-filter
    pattern: 'php://filter/resource=VALUE'
    control: 'php://resource/filter=VALUE'
    equals: true
    wording: 'The probe names the usual file through a stream of PHP, as %s, which can name any file. The control, %s, names no stream.'
    when: [selects]
    from: standard
