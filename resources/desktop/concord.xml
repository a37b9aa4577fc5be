<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <!-- First, so that it is the answer for any other content. -->
  <mime-type type="application/toml">
    <sub-class-of type="text/plain"/>
    <glob pattern="*.toml"/>
  </mime-type>
  <mime-type type="application/x-concord-study">
    <comment>Concord study</comment>
    <sub-class-of type="application/toml"/>
    <icon name="concord"/>
    <!-- Other TOML files have this ending too, so the content decides. -->
    <glob pattern="*.toml"/>
    <magic priority="60">
      <match type="string" offset="0:4096" value="kind = &quot;scattering&quot;"/>
      <match type="string" offset="0:4096" value="kind = &quot;network&quot;"/>
    </magic>
  </mime-type>
</mime-info>
