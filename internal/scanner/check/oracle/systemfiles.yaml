# Files that every system has and that hold no secret.
unix:
  folder: etc
  name: passwd
  url: file:///etc/passwd
  first_line: 'root:[x*!]?:0:0:[\w ,&.-]{0,60}:'
windows:
  folder: windows
  name: win.ini
  url: file:///c:/windows/win.ini
  first_line: '; for 16-bit app support'
# Nobody can change or remove this one, or create a file beside it.
linux:
  folder: proc
  name: version
  first_line: 'Linux version \d[\w.+~-]*'
# A Java application may read only within its own archive.
java:
  folder: WEB-INF
  name: web.xml
  first_line: '(?:<|&lt;)web-app\b'
