<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="text/x-redcode">
    <comment>Redcode warrior</comment>
    <sub-class-of type="text/plain"/>
    <icon name="corewin"/>
    <glob pattern="*.red"/>
  </mime-type>
</mime-info>
