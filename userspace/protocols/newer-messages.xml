<?xml version="1.0" encoding="UTF-8"?>
<!-- SPDX-License-Identifier: MIT -->
<!-- What the relay follows of wayland.xml and xdg-shell.xml, and Debian 12's copies lack. -->
<protocol name="newer_messages">
  <interface name="wl_fixes" version="1">
    <request name="destroy" type="destructor"/>
    <request name="destroy_registry">
      <arg name="registry" type="object" interface="wl_registry"/>
    </request>
  </interface>
  <interface name="xdg_toplevel" version="6">
    <enum name="state">
      <entry name="suspended" value="9" since="6"/>
    </enum>
  </interface>
</protocol>
