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
